import io
from hashlib import sha256

from PIL import ExifTags, Image

from tests.commands import fkg
from tests.sources.samples import OF_FILES, OF_URLS, PROFILE, TIME, apify_json, save, write, zipped

POSTS = """
    MATCH (post:Post)-[:HAS_PHOTO]->(:Photo {sha256: $sha256})
    RETURN post.taken_at.epochSeconds AS time, post.city AS city, post.author AS author, post.hashtags AS hashtags,
        EXISTS { (post)-[:SHOWS]->()-[:WEARS]->() } AS dressed
"""
POST = {"time": TIME.timestamp(), "city": "Lyon", "author": "ann", "hashtags": ["prom"], "dressed": True}


def from_a_camera(photo):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2024:03:09 16:00:00"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (45, 45, 36), 3: "E", 4: (4, 50, 24)})
    Image.open(io.BytesIO(photo)).save(data := io.BytesIO(), "JPEG", exif=exif)
    return data.getvalue()


def test_each_source_reaches_the_graph(graph, shared, tmp_path, web, subtests):
    """One run takes them all, so that the models load once. Each sample has a photo of its own."""
    street = (path.read_bytes() for path in sorted((shared / "data/street/photos").iterdir()))
    photos = dict(zip(OF_FILES + OF_URLS, street, strict=False))
    for sample, photo in photos.items():
        save(sample, [photo], tmp_path / sample.__name__, web)
    # One account's exports would be taken for lists of the same post.
    write(tmp_path / "export_of_2019", {"profile.json": {"username": "bob"}})
    write(tmp_path / "export_with_labels", {name: {"username": "cat"} for name in PROFILE})
    authors = {"export_of_2019": "bob", "export_with_labels": "cat"}
    snapshot = from_a_camera(next(street))
    write(tmp_path, {"roll.zip": zipped({"DCIM/IMG_1.JPG": snapshot, "DCIM/IMG_1.MOV": "video"})})

    ending = fkg("ingest", tmp_path, "--download")
    assert (ending.code, "Skipped" in ending.err, "Passed over 1: a video" in ending.out) == (0, False, True)
    assert graph.query("MATCH (post:Post) RETURN count(post) AS posts") == [{"posts": len(photos) + 1}]
    for sample, photo in photos.items():
        author = authors.get(sample.__name__, "ann")
        with subtests.test(sample.__name__):
            assert graph.query(POSTS, sha256=sha256(photo).hexdigest()) == [POST | {"author": author}]
    assert graph.query(POSTS, sha256=sha256(snapshot).hexdigest()) == [POST | {"author": None, "hashtags": []}]


def test_without_the_option_a_dump_is_told_to_use_it(tmp_path, web):
    ending = fkg("tag", save(apify_json, [b"1", b"2"], tmp_path, web))
    assert (ending.code, web.asked) == (1, [])
    assert "Passed over 2: a photo given by URL; add --download" in ending.err
