import json
from io import BytesIO
from threading import current_thread

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw, ImageOps

from fkg.domain.cutouts import decode_cutouts
from fkg.domain.photos import Photo, Skipped
from fkg.domain.records import Occasion, Post
from fkg.vision.diagnostics import draw_figure
from fkg.vision.extractor import BATCHES_AT_ONCE, Extractor
from fkg.vision.images.crops import iou
from model_recipe.datasets import split_of
from tests.scenes import sepia


@pytest.fixture(scope="module")
def extractor(taxonomy):
    return Extractor(taxonomy)


def photo_of(image, name="photo.png", **fields):
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return Photo(name, file.getvalue, **fields)


def read(extractor, image, **fields):
    return next(extractor.extract([photo_of(image, **fields)]))


def categories(person):
    return {garment.category for garment in person.garments}


def unseen_street_photo(shared, *tags):
    """The first photo outside the training split that its publishers gave these tags."""
    rows = map(json.loads, (shared / "data/street/labels.jsonl").read_text().splitlines())
    row = next(row for row in rows if split_of(row["photo"]) == "test" and set(tags) <= set(row["tags"]))
    return Image.open(shared / "data/street" / row["photo"])


@pytest.fixture(scope="module")
def in_a_blazer(shared):
    return unseen_street_photo(shared, "suit", "shirt", "pants")


@pytest.fixture(scope="module")
def in_a_skirt(shared):
    return unseen_street_photo(shared, "skirt", "t-shirt", "sandals")


def test_an_embedding_is_of_the_garment_and_hardly_of_the_face(extractor, in_a_blazer, in_a_skirt):
    def embeddings(image):
        garments = read(extractor, image).people[0].garments
        return {one.category: np.frombuffer(one.embedding, np.int8)[:-1] * 1.0 for one in garments if one.embedding}

    def cosine(one, other):
        return one @ other / np.linalg.norm(one) / np.linalg.norm(other)

    def head(image):
        left, top, right, bottom = read(extractor, image).people[0].box
        return round(0.7 * left + 0.3 * right), top, round(0.3 * left + 0.7 * right), top + (bottom - top) // 8

    left, top, right, bottom = head(in_a_blazer)
    swapped = in_a_blazer.copy()
    swapped.paste(in_a_skirt.crop(head(in_a_skirt)).resize((right - left, bottom - top)), (left, top))
    own, with_other_head = embeddings(in_a_blazer), embeddings(swapped)
    assert cosine(own["pants"], with_other_head["pants"]) > 0.9
    assert cosine(own["pants"], embeddings(in_a_skirt)["skirt"]) < 0.6


def test_a_shirt_under_a_jacket_is_found(extractor, in_a_blazer):
    person = read(extractor, in_a_blazer).people[0]
    assert {"shirt", "pants"} <= categories(person)
    assert categories(person) & {"blazer", "suit"}
    assert person.visible == ["head", "upper", "lower", "feet"]


def test_garments_have_only_the_dimensions_that_apply(extractor, in_a_blazer, taxonomy):
    garments = read(extractor, in_a_blazer).people[0].garments
    said = [(one.category, name, found.value) for one in garments for name, found in one.attributes.items()]
    assert len(said) > 5
    assert all(value in taxonomy.values_for(category, name) for category, name, value in said)


def test_a_hem_out_of_the_picture_has_no_length(extractor, in_a_skirt):
    whole = read(extractor, in_a_skirt).people[0]
    skirt = next(garment for garment in whole.garments if garment.category == "skirt")
    assert "skirt_length" in skirt.attributes
    hips = skirt.box[1] + 0.3 * (skirt.box[3] - skirt.box[1])
    half = read(extractor, in_a_skirt.crop((0, 0, in_a_skirt.width, hips))).people[0]
    assert "feet" not in half.visible
    assert not any("skirt_length" in garment.attributes for garment in half.garments)


def test_friends_side_by_side_keep_their_own_clothes(extractor, in_a_blazer, in_a_skirt):
    pair = Image.new("RGB", (400, 640))
    for left, image in ((0, in_a_blazer), (200, in_a_skirt)):
        pair.paste(image.crop((image.width // 2 - 100, 0, image.width // 2 + 100, 640)), (left, 0))
    first, second = sorted(read(extractor, pair).people[:2], key=lambda person: person.box[0])
    assert "skirt" in categories(second) - categories(first)
    assert {"shirt", "pants"} <= categories(first) - categories(second)


def colors(record):
    assert record.people[0].garments
    return {garment.values.get("color") for garment in record.people[0].garments} - {None}


def with_watermark(image):
    marked = image.convert("L").convert("RGB")
    ImageDraw.Draw(marked).text((10, image.height - 90), "@shop", "crimson", font_size=36, stroke_width=1)
    return ImageOps.expand(marked, 15, "teal")


@pytest.mark.parametrize(
    "tone",
    [ImageOps.grayscale, sepia, lambda image: ImageOps.colorize(image.convert("L"), "navy", "azure"), with_watermark],
)
def test_a_monochrome_photo_gets_garments_and_no_colors(extractor, in_a_skirt, tone):
    tone(in_a_skirt).save(file := BytesIO(), "JPEG", quality=70)
    (record,) = extractor.extract([Photo("toned.jpg", file.getvalue)])
    assert colors(record) == set()
    assert any(garment.attributes for garment in record.people[0].garments)


def test_a_monochrome_photo_gives_boards_no_cutouts(extractor, in_a_blazer, monkeypatch):
    def cutouts(image):
        record = read(extractor, image)
        return decode_cutouts(Image.open(BytesIO(record.pictures[record.people[0].picture])).info.get("comment", b""))

    monkeypatch.setattr(extractor, "for_graph", True)
    assert any(cutout.quality for cutout in cutouts(in_a_blazer))
    assert {cutout.quality for cutout in cutouts(sepia(in_a_blazer))} == {0}


def test_black_clothes_before_a_white_wall_keep_their_color(extractor, shared):
    street = shared / "data/street"
    mask = min((street / "masks").iterdir())
    photo, classes = Image.open(street / "photos" / f"{mask.stem}.jpg"), np.asarray(Image.open(mask))
    names = json.loads((street / "mask_labels.json").read_text())
    dressed = Image.composite(
        photo.convert("L").point(lambda level: 10 + level // 7),
        Image.new("L", photo.size, 245),
        Image.fromarray(classes > 0),
    )
    bare = Image.fromarray(np.isin(classes, [names.index("skin"), names.index("hair")]))
    assert "black" in colors(read(extractor, Image.composite(photo, dressed.convert("RGB"), bare)))


@pytest.mark.parametrize("color", ["black", "grey", "red"])
def test_a_product_of_one_color_on_white_keeps_it(extractor, monkeypatch, color):
    left = [(130, 60), (80, 75), (25, 140), (65, 170), (90, 140), (90, 330)]
    product = Image.new("RGB", (320, 380), "white")
    ImageDraw.Draw(product).polygon([(160, 85), *left, *((320 - x, y) for x, y in reversed(left))], color)
    monkeypatch.setattr(extractor, "catalogue", True)
    assert color in colors(read(extractor, product))


def test_boxes_are_in_pixels_of_the_full_photo(extractor):
    small = draw_figure()
    large = small.resize((small.width * 5, small.height * 5))
    one, other = read(extractor, small), read(extractor, large)
    assert (other.width, other.height) == large.size
    assert iou([5 * edge for edge in one.people[0].box], other.people[0].box) > 0.9


def test_results_come_in_order_with_unreadable_photos_among_them(extractor):
    blank = Image.new("RGB", (64, 64))
    photos = [photo_of(blank, f"{n}.png") if n % 3 else Photo(f"{n}.png", lambda: b"text") for n in range(14)]
    results = list(extractor.extract(photos))
    assert [result.name for result in results] == [photo.name for photo in photos]
    assert [isinstance(result, Skipped) for result in results] == [n % 3 == 0 for n in range(14)]


def test_a_blank_photo_has_nobody_and_no_occasion(extractor):
    record = read(extractor, Image.new("RGB", (640, 480), "grey"))
    assert (record.people, record.occasion) == ([], None)


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (3000, 1), (900, 7)])
def test_a_photo_of_any_shape_gets_a_record(extractor, monkeypatch, size):
    monkeypatch.setattr(extractor, "catalogue", True)
    monkeypatch.setattr(extractor, "for_graph", True)
    record = read(extractor, draw_figure().resize(size))
    assert (record.width, record.height) == size
    boxes = [garment.box for person in record.people for garment in person.garments]
    assert all(0 <= x0 <= x1 <= size[0] and 0 <= y0 <= y1 <= size[1] for x0, y0, x1, y1 in boxes)


def test_a_given_occasion_wins_over_a_hashtag(extractor):
    post = Post(caption="#prom")
    assert read(extractor, draw_figure(), post=post).occasion.name == "prom"
    assert read(extractor, draw_figure(), post=post, occasion=Occasion(name="work")).occasion == Occasion(name="work")


def test_the_models_keep_their_threads_from_one_call_to_the_next(extractor, monkeypatch):
    threads = set()
    monkeypatch.setattr(extractor, "_run_models", lambda _: threads.add(current_thread()))
    for _ in range(2 * BATCHES_AT_ONCE):
        read(extractor, Image.new("RGB", (64, 64)))
    assert len(threads) <= BATCHES_AT_ONCE
    assert all(thread.is_alive() for thread in threads)


@pytest.mark.parametrize("error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory (MPS allocated")])
def test_running_out_of_memory_shrinks_the_batch_and_loses_nothing(extractor, monkeypatch, error):
    photos = [photo_of(draw_figure(), f"{n}.png") for n in range(3)]
    expected, embed = list(extractor.extract(photos)), extractor.encoder.embed

    def embed_one_at_most(pixels):
        if len(pixels) > 1:
            raise error
        return embed(pixels)

    monkeypatch.setattr(extractor, "batch_size", 4)
    monkeypatch.setattr(extractor.encoder, "embed", embed_one_at_most)
    found = list(extractor.extract(photos))
    assert [list(map(categories, record.people)) for record in found] == [
        list(map(categories, record.people)) for record in expected
    ]
    assert extractor.batch_size == 1


@pytest.mark.parametrize(
    ("photo", "product"),
    [("051a43ab0c", ["sandals"]), ("243dea3a6a", ["hat"]), ("26c6083d52", ["pants"]), ("29bf60df00", [])],
    ids=["by itself", "with a T-shirt below it", "between a T-shirt and shoes", "a football"],
)
def test_a_catalogue_photo_starts_with_its_product(extractor, shared, monkeypatch, photo, product):
    monkeypatch.setattr(extractor, "catalogue", True)
    record = read(extractor, Image.open(shared / f"data/catalogue/photos/{photo}.webp"))
    assert [person.garments[0].category for person in record.people[:1]] == product


def test_an_unworn_product_has_its_own_box_and_color(extractor, shared, monkeypatch):
    monkeypatch.setattr(extractor, "catalogue", True)
    photo = Image.open(shared / "data/catalogue/photos/e76cb25ad6.webp")
    (cap,) = read(extractor, photo).people[0].garments
    assert cap.category == "hat"
    assert cap.values["color"] in ("navy", "black")
    assert iou(cap.box, photo.convert("L").point(lambda level: level < 200).getbbox()) > 0.6


def test_a_child_seen_from_behind_is_not_taken_for_an_adult(extractor, shared):
    record = read(extractor, Image.open(shared / "data/everyday/photos/cdc1a84c4a.jpg"))
    assert not record.people[0].may_be_shown
