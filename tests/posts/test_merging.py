"""The properties of `merge`, on sources that each tell a part of the truth about one post, and its special cases."""

from datetime import UTC, datetime
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from fkg.domain.places import locate
from fkg.domain.records import Occasion, Post
from fkg.posts.collection import Outcome, PostCollection
from fkg.posts.gathering import gather
from fkg.posts.merging import merge
from tests.wardrobe import person, record

MORNING = datetime.fromisoformat("2024-06-01T07:30+09:00")
TRUTH = [
    {"caption": "#prom"},
    {"taken_at": MORNING},
    {"latitude": 35.66, "longitude": 139.7},
    {"city": "Tokyo"},
    {"country": "JP"},
    {"author": "ann"},
    {"url": "https://example.com/p"},
    {"sponsored": True},
]
WORN = {"a": "dress", "b": "suit", "c": "coat"}


def photo(name, **facts):
    return record(f"{name}.jpg", person(WORN[name]), sha256=name * 64, **facts)


def incoming(*records, blank=()):
    return gather([replace(one, blank=frozenset(blank)) for one in records])[0]


def merged(*posts):
    return reduce(merge, posts, None)


def content(stored):
    """All but the order of the photos."""
    return replace(stored, records=sorted(stored.records, key=lambda one: one.photo)).to_json()


@st.composite
def sources(draw, ids=("p",)):
    """Each lists the first photo. One that has the caption has read the occasion from it."""
    stated = {name: value for part in draw(st.lists(st.sampled_from(TRUTH))) for name, value in part.items()}
    if "taken_at" in stated and draw(st.booleans()):
        stated["taken_at"] = MORNING.astimezone(UTC)
    guessed = (
        Occasion(name="prom", source="hashtag") if "caption" in stated else Occasion(name="gala", source="picture")
    )
    stated["occasion"] = draw(st.sampled_from([None, guessed, Occasion(name="party")]))
    post_id = draw(st.sampled_from(ids))
    others = draw(st.lists(st.sampled_from("bc"), unique=True)) if post_id else []
    return incoming(*(photo(name, id=post_id, **stated) for name in ["a", *others]))


@st.composite
def contradicting_sources(draw):
    source = draw(sources())
    changes = [{}, {"caption": "edited"}, {"author": "bo"}, {"city": "Paris", "country": None}, {"place": "Lima"}]
    blank = draw(st.sets(st.sampled_from(["caption", "author", "city", "occasion", "sponsored"])))
    change = draw(st.sampled_from(changes))
    return incoming(*(replace(one, post=replace(one.post, **change)) for one in source.records), blank=blank)


@given(st.lists(sources(), min_size=1, max_size=4), st.randoms())
def test_order_does_not_matter_where_sources_agree(posts, random):
    assert content(merged(*posts)) == content(merged(*random.sample(posts, len(posts))))


@given(st.lists(sources(ids=("p", None)), min_size=1, max_size=4), st.randoms())
def test_a_photo_is_in_one_post_whether_it_comes_alone_or_with_an_id(posts, random):
    def collected(posts):
        collection = PostCollection()
        for post in posts:
            collection.add(post)
        return {post_id: content(stored) for post_id, stored in collection.by_id.items()}

    assert len(collected(posts)) == 1
    assert collected(posts) == collected(random.sample(posts, len(posts)))


@given(st.lists(contradicting_sources(), min_size=1, max_size=4))
def test_repeating_changes_nothing(posts):
    assert merged(*posts, posts[-1]).is_identical(merged(*posts))


@given(st.lists(sources(), min_size=1, max_size=4))
def test_nothing_known_is_lost(posts):
    stored = merged(*posts)
    occasions = {one.photo: one.occasion for one in stored.records}
    for source in posts:
        assert {name: value for name, value in asdict(source.post).items() if value}.items() <= asdict(
            stored.post
        ).items()
        for one in source.records:
            assert one.photo in occasions
            assert occasions[one.photo] or not one.occasion


def test_an_empty_cell_erases_only_its_own_field_and_only_in_a_whole_post():
    stated = {"id": "p", "author": "ann", "caption": "Hello", "sponsored": True, "occasion": "prom"}
    first, blank = incoming(photo("a", **stated), photo("b", id="p")), ["caption", "sponsored", "occasion"]

    assert merged(first, incoming(photo("b", id="p"), blank=blank)) == merged(first)
    stored = merged(first, incoming(photo("a", id="p"), photo("b", id="p"), blank=blank))
    assert (stored.post, stored.records[0].occasion) == (Post(id="p", author="ann"), None)


@pytest.mark.parametrize(
    ("new", "place"),
    [
        ({"city": "Paris"}, ("FR", "Paris")),
        ({"place": "Osaka"}, ("JP", "Osaka")),
        ({"country": "BR"}, ("BR", None)),
        ({"country": "JP"}, ("JP", "Tokyo")),
    ],
)
def test_a_new_place_is_not_mixed_with_the_old_one(new, place):
    old = photo("a", id="p", city="Tokyo", country="JP", latitude=35.66, longitude=139.7)
    assert locate(merged(incoming(old), incoming(photo("a", id="p", **new))).post)[:2] == place


def test_an_occasion_goes_with_the_caption_that_it_was_read_from():
    tagged = incoming(photo("a", id="p", caption="#prom", occasion=Occasion(name="prom", source="hashtag")))
    assert merged(tagged, incoming(photo("a", id="p", caption="Hello"))).records[0].occasion is None


def test_exif_fills_in_only_what_no_source_has_stated():
    bare = incoming(photo("a", id="p"))
    bare.exif = Post(taken_at=MORNING, latitude=35.66, longitude=139.7)
    dated = incoming(photo("a", id="p", taken_at=datetime(2024, 7, 1, tzinfo=UTC), country="JP"))
    assert merged(dated, bare).post == dated.post
    assert merged(bare).post == replace(bare.exif, id="p")


def test_a_local_time_is_an_update_of_the_same_moment_in_utc():
    posts = PostCollection()
    times = [MORNING.astimezone(UTC), MORNING, MORNING.astimezone(UTC)]
    outcomes = [posts.add(incoming(photo("a", id="p", taken_at=time)))[1] for time in times]
    assert (outcomes, posts.by_id["p"].post.taken_at.day) == ([Outcome.NEW, Outcome.UPDATED, Outcome.UNCHANGED], 1)


def test_another_authors_copy_of_a_file_changes_nothing_in_its_post():
    posts, copy = PostCollection(), replace(photo("a", author="bo", sponsored=True), photo="copy.jpg")
    for post in (copy, photo("a", author="ann")):
        posts.add(incoming(post))
    assert sorted(stored.post.author for stored in posts.by_id.values()) == ["ann", "bo"]
    for post in (photo("a", id="p", author="ann"), copy):
        posts.add(incoming(post))
    assert [stored.post for stored in posts.by_id.values()] == [copy.post, Post(id="p", author="ann")]


def test_a_record_that_does_not_mention_its_advert_flag_keeps_it():
    poster, bare = incoming(replace(photo("a", id="p"), advert=True)), photo("a", id="p")
    assert merged(poster, incoming(bare)).records[0].advert
    assert not merged(poster, incoming(bare, blank=["advert"])).records[0].advert
