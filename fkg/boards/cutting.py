"""Cuts one garment out of a look's picture, with a smooth edge and nothing else of the picture."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from fkg.domain.cutouts import Cutout

Grid = NDArray[np.bool_]

# Alpha above this is cloth.
ALPHA_THRESHOLD = 127
# A connected component of a mask under this share of the largest belongs to something else.
MIN_COMPONENT = 0.25
# In cells of the mask: how far its steps are rounded off, and how far the picture's blur reaches into it.
SMOOTHING, BLURRED_RIM = 0.9, 0.4
LINING_SHADE = 0.55
# A gap down the front of a top is mended up to this share of its width. A tie or a strap leaves one.
WIDEST_SLIT = 0.2


def cut_out(picture: Image.Image, cutout: Cutout, zoom: float, lined: bool = False) -> Image.Image:
    """The cut-out's box, enlarged by `zoom`. In a `lined` garment, a plain lining shows where the front is open."""
    mask = _without_small_components(np.asarray(Image.open(BytesIO(cutout.mask))) > 0)
    mended = ndimage.binary_fill_holes(mask | _slits(mask) if cutout.anchor == "armpit" and not lined else mask)
    x0, y0, x1, y1 = cutout.box
    size = max(1, round((x1 - x0) * picture.width * zoom)), max(1, round((y1 - y0) * picture.height * zoom))

    def enlarged(image: Image.Image) -> NDArray[np.float32]:
        box = x0 * image.width, y0 * image.height, x1 * image.width, y1 * image.height
        return np.asarray(image.resize(size, Image.Resampling.BICUBIC, box))

    def coverage(cells: Grid) -> NDArray[np.float32]:
        """From 0 to 1, along a smooth edge that is one pixel soft."""
        smooth = enlarged(Image.fromarray(ndimage.gaussian_filter(cells.astype(np.float32), SMOOTHING)))
        slope = ndimage.gaussian_gradient_magnitude(smooth, 0.7)
        covered: NDArray[np.float32] = np.clip(0.5 + (smooth - 0.55 * smooth.max()) / (slope + 1e-6), 0, 1)
        return covered

    # The picture is blurred at the edge and in the holes, so those take the nearest sharp colour.
    sharp = enlarged(Image.fromarray(mask.astype(np.float32)))
    nearest = ndimage.distance_transform_edt(
        sharp < min(0.5 + BLURRED_RIM, sharp.max()), return_distances=False, return_indices=True
    )
    colors, alpha = enlarged(picture)[tuple(nearest)], coverage(mended)
    if lined:
        lining, cloth = LINING_SHADE * np.median(colors, axis=(0, 1)), alpha[..., None]
        colors, alpha = cloth * colors + (1 - cloth) * lining, np.maximum(alpha, coverage(mask | _open_front(mask)))
    return Image.fromarray(np.dstack([colors * (alpha > 0)[..., None], 255 * alpha]).astype(np.uint8))


def _open_front(mask: Grid) -> Grid:
    """What has cloth to its left and right, near the garment's middle."""
    between = np.logical_or.accumulate(mask, axis=1) & np.logical_or.accumulate(mask[:, ::-1], axis=1)[:, ::-1]
    columns = mask.nonzero()[1]
    front: Grid = between & (abs(np.arange(mask.shape[1]) - columns.mean()) <= np.ptp(columns) / 3)
    return front


def _slits(mask: Grid) -> Grid:
    width = max(1, round(WIDEST_SLIT * mask.any(axis=0).sum()))
    slits: Grid = _open_front(mask) & ndimage.binary_closing(mask, np.ones((1, width)))
    return slits


def _without_small_components(mask: Grid) -> Grid:
    components, _ = ndimage.label(mask)
    sizes = np.bincount(components[mask])
    kept: Grid = sizes[components] > MIN_COMPONENT * sizes.max()
    return kept
