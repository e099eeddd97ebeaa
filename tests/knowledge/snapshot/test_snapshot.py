import gc
import weakref

from fkg.domain.styles import Style
from fkg.knowledge.counting.filters import Slice
from fkg.knowledge.counting.style_matrix import style_matrix
from fkg.knowledge.queries.looks import find_looks
from fkg.knowledge.queries.rankings import Ranking, outfits
from fkg.knowledge.recommend.completion import complete_outfit
from fkg.knowledge.recommend.garments import DescribedGarment
from fkg.knowledge.recommend.items import Item


def test_a_snapshot_is_freed_with_its_caches_without_the_garbage_collector(counted, request):
    snapshot = counted((3, "shirt|color=red pants|color=blue", {"occasion": "work", "gender": "male", "city": "Oslo"}))
    among, wearing = Slice(occasion="work", gender="male", city="Oslo"), [Style.from_key("shirt|color=red")]
    gc.disable()
    request.addfinalizer(gc.enable)
    assert outfits(snapshot, among, (), Ranking())
    assert find_looks(snapshot, wearing, among, 1, None).nodes
    for items in (None, [Item("1", text="blue pants")]):
        assert complete_outfit(
            snapshot, [*map(DescribedGarment, wearing)], among.anywhere, None, items, ("color",), 1
        ).suggestions
    references = [weakref.ref(snapshot), weakref.ref(style_matrix(snapshot, ("color",)))]
    assert all(reference() for reference in references)

    del snapshot
    assert not any(reference() for reference in references)
