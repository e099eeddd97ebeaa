import pytest

from fkg.domain.errors import FkgError, UnknownNameError
from fkg.domain.taxonomy import SHIPPED_FILE, read_taxonomy


@pytest.mark.parametrize("word", ["t_shirt", "T-Shirt", "t shirt", " tee "])
def test_a_category_resolves_however_it_is_spelled(taxonomy, word):
    assert taxonomy.category(word) == "t_shirt"


def test_a_wedding_guest_is_at_a_wedding(taxonomy):
    assert taxonomy.occasion("wedding_guest") == "wedding"


def test_an_unknown_name_suggests_the_nearest(taxonomy):
    with pytest.raises(UnknownNameError, match=r"Unknown occasion 'confrence'\. Did you mean conference"):
        taxonomy.occasion("confrence")


def test_clothing_stands_for_four_groups(taxonomy):
    assert {taxonomy.group_of[name] for name in taxonomy.members("clothing")} == {"top", "outer", "bottom", "full"}


def test_values_apply_to_some_categories_only(taxonomy):
    assert taxonomy.values_for("jeans", "sleeve_length") == []
    assert taxonomy.values_for("jeans", "silhouette") == ["straight", "skinny", "wide_leg"]


def test_an_accessory_has_a_region_of_its_own(taxonomy):
    assert [taxonomy.region_of[name] for name in ("hat", "bag", "belt")] == ["head", "upper", "lower"]


def test_a_broken_file_is_named(tmp_path):
    (tmp_path / "mine.toml").write_text("[occasions.hiking]\nhashtag = []")
    with pytest.raises(FkgError, match=r"mine\.toml.*unknown field `hashtag`"):
        read_taxonomy(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ('[dimensions.fit]\napplies_to = ["top"]\nvalues = { "xl+" = {} }', r"the name 'xl\+'"),
        ('[dimensions.fit]\napplies_to = ["tpo"]\nvalues = { loose = {} }', "`applies_to` names 'tpo'"),
        ('[dimensions.look]\napplies_to = ["top"]\nvalues = { casual = {} }', "the dimension 'look'"),
    ],
)
def test_an_addition_that_could_not_be_counted_is_refused(tmp_path, addition, cause):
    (tmp_path / "mine.toml").write_text(f"{SHIPPED_FILE.read_text('utf-8')}\n{addition}", "utf-8")
    with pytest.raises(FkgError, match=cause):
        read_taxonomy(tmp_path / "mine.toml")
