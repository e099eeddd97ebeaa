import torch

from fkg.vision.garments.embedding import pooling_weights
from fkg.vision.outfit_parts import PARTS


def test_nothing_is_pooled_over_a_face_hair_or_glasses():
    """A column of five patches: a hat, a hat's brim over hair, glasses on a face, a top, and a sandal on a foot."""
    masks = torch.zeros(1, len(PARTS), 40, 8)
    masks[0, PARTS.index("person")] = 1
    for part, rows in {"hat": (0, 12), "glasses": (16, 24), "top": (24, 32), "shoes": (38, 40)}.items():
        masks[0, PARTS.index(part), slice(*rows)] = 1

    weights = dict(zip(PARTS, pooling_weights(masks)[0], strict=True))

    pooled = {part: patches.nonzero()[:, 0].tolist() for part, patches in weights.items() if patches.any()}
    assert pooled == {"person": [0, 3], "hat": [0], "top": [3], "shoes": [4]}
