import json
import pickle
from itertools import count

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fkg.domain.places import locate
from tests.sources import samples
from tests.sources.samples import CAPTION, OF_FILES, OF_URLS, STEM, TIME, lines, save, write

PHOTOS = [b"one", b"two"]


@pytest.mark.parametrize("sample", OF_FILES + OF_URLS)
def test_a_carousel_reads_the_same_from_each_source(tmp_path, web, read, sample):
    photos, skipped = read(save(sample, PHOTOS, tmp_path, web), download=True)
    assert ([pickle.loads(pickle.dumps(photo)).read() for photo in photos], skipped) == (PHOTOS, [])
    post = photos[0].post
    assert post.id and photos[1].post == post
    assert (post.caption, post.taken_at, post.author, post.sponsored) == (CAPTION, TIME, "ann", False)
    assert locate(post).city == "Lyon"


@pytest.mark.parametrize(
    "files",
    [
        lambda url: samples.instaloader([b"1"], samples.graph_node(edge_media_to_sponsor_user={"edges": [{"a": 1}]})),
        lambda url: samples.instaloader_logged_in([b"1"], is_paid_partnership=True),
        lambda url: {"a.json": [samples.apify_post([url], sponsors=[{"username": "brand"}])]},
        lambda url: {"a.csv": samples.as_csv(samples.apify_post([url], paidPartnership=True))},
        lambda url: {"a.ndjson": samples.app_post([url], product_type="ad")},
        lambda url: {"a.ndjson": samples.app_post([url], is_paid_partnership=True)},
        lambda url: {"a.csv": f'photo,Sponsored\n"{url}",YES'},
    ],
)
def test_a_paid_partnership_is_marked(tmp_path, web, read, files):
    [photo], _ = read(write(tmp_path, files(web.url(b"1"))), download=True)
    assert photo.post.sponsored


def test_a_dumps_videos_and_comments_are_only_counted(tmp_path, web, read, passed_over):
    url, cover = web.url(b"photo"), web.url(b"cover")
    children = [{"type": "Video", "displayUrl": cover}, {"type": "Image", "displayUrl": url}]
    rows = [
        samples.apify_post([cover], type="Video"),
        samples.app_post([cover], media_type=2),
        samples.apify_post([cover, url], childPosts=children, hashtags=["Prom", "gala"]),
        {"postUrl": "p", "text": "Nice!", "ownerUsername": "bob"},
        {"source_platform": "tiktok.com", "data": {"id": 1}},
    ]
    [photo], skipped = read(write(tmp_path, {"dump.jsonl": lines(*rows)}), download=True)
    assert (photo.read(), photo.post.caption, skipped) == (b"photo", CAPTION + " #gala", [])
    assert passed_over(tmp_path) == {"a video": 3, "a comment": 1, "not from Instagram": 1}


def test_a_csvs_lists_keep_their_order_and_their_own_lengths(tmp_path, web, read):
    urls = [web.url(b"%d" % number) for number in range(12)]
    table = samples.as_csv(samples.apify_post(urls), samples.apify_post(urls[:1], shortCode="C5", images=[]))
    photos, _ = read(write(tmp_path, {"dataset.csv": table}), download=True)
    assert [int(photo.read()) for photo in photos] == [*range(12), 0]


def test_instaloader_without_json(tmp_path, read, passed_over):
    files = samples.numbered(STEM + "_{}.webp", [b"%d" % number for number in range(11)])
    files |= {f"{STEM}.txt": CAPTION + "\n", f"{STEM}_location.txt": "Lyon\nhttps://maps.invalid/?q=45.76,-4.84&ll=0,0"}
    files |= {f"{STEM}_11.mp4": "video", f"{STEM}_profile_pic.jpg": "face", f"{STEM}_cover.jpg": "cover"}
    photos, skipped = read(write(tmp_path, files))
    assert ([int(photo.read()) for photo in photos], skipped) == (list(range(10)), [])
    post = photos[9].post
    assert (post.id, post.caption, post.taken_at, post.place, post.longitude) == (STEM, CAPTION, TIME, "Lyon", -4.84)
    assert passed_over(tmp_path) == {"a video": 2, "a story, a profile picture or a cover": 2}


def test_a_shells_list_of_files_reads_like_their_folder(tmp_path, read):
    write(tmp_path, samples.gallery_dl(PHOTOS))
    photos, _ = read(*sorted(tmp_path.glob("*/*/*.j*")))
    assert [photo.post for photo in photos] == [photo.post for photo in read(tmp_path)[0]]


def test_a_broken_sidecar_is_listed_once_and_costs_no_photo(tmp_path, read):
    photos, [skipped] = read(write(tmp_path, samples.instaloader(PHOTOS) | {f"{STEM}.json.xz": "not xz at all"}))
    assert [photo.post.taken_at for photo in photos] == [TIME, TIME]
    assert ".json.xz: not readable" in skipped


def test_gallery_dls_bad_dates_and_stories(tmp_path, read):
    [photo], _ = read(write(tmp_path, samples.gallery_dl([b"1"], post_date="[Invalid DateTime]")))
    assert (photo.post.caption, photo.post.taken_at) == (CAPTION, None)
    assert read(write(tmp_path, samples.gallery_dl([b"1"], type="story"))) == ([], [])


def test_gallery_dls_photos_from_other_sites_go_in_undescribed(tmp_path, read):
    [photo], skipped = read(write(tmp_path, samples.gallery_dl([b"1"], category="tumblr")))
    assert (photo.read(), photo.post.id, skipped) == (b"1", None, [])


def test_img2datasets_key_is_no_id_and_its_exif_is_a_time(tmp_path, read):
    sidecar = {"key": "01", "status": "success", "exif": json.dumps({"EXIF DateTimeOriginal": "2024:03:09 16:00:00"})}
    [photo], _ = read(write(tmp_path, {"01.jpg": "1", "01.json": sidecar, "01.txt": CAPTION}))
    assert (photo.post.id, photo.post.taken_at, photo.post.caption) == (None, TIME, CAPTION)


def test_file_names_in_other_files_than_metadata_describe_nothing(folder, read):
    photos, skipped = read(write(folder, {"coco.json": {"images": [{"file_name": "elsewhere.jpg", "id": 1}]}}))
    assert ([photo.post.id for photo in photos], skipped) == ([None, None], [])


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["uri", "text", "url"]), inner),
    max_leaves=3,
)
URLS = ["https://photos.invalid/1.jpg", "https://photos.invalid/2.jpg"]
DOCUMENTS = [samples.apify_json(URLS), {"a.json": samples.app_post(URLS)}, samples.gallery_dl([b"1"])]
DOCUMENTS += [sample(PHOTOS) for sample in samples.EXPORTS[:4]]
FOLDERS = count()


def spoiled(value, draw):
    """With one field, at any depth, replaced by anything."""
    if not (isinstance(value, dict | list) and value and draw(st.integers(0, 7))):
        return draw(ANYTHING)
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy[key] = spoiled(value[key], draw)
    return copy


@settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
@given(files=st.sampled_from(DOCUMENTS), data=st.data())
def test_no_field_of_any_type_stops_a_run_or_lets_a_private_photo_in(tmp_path, read, files, data):
    name = next(name for name in files if name.endswith(".json"))
    files = samples.under("source", files | {name: json.dumps(spoiled(files[name], data.draw))}) | {"last.jpg": "last"}
    contents = [photo.read() for photo in read(write(tmp_path / str(next(FOLDERS)), files))[0]]
    assert b"last" in contents
    assert samples.PRIVATE not in contents
