from fkg.domain.styles import Style

RED_DRESS = Style.of("dress", {"sleeve_length": "sleeveless", "color": "red"})


def test_a_key_lists_dimensions_alphabetically():
    assert RED_DRESS.key == "dress|color=red|sleeve_length=sleeveless"
    assert Style.from_key(RED_DRESS.key) == RED_DRESS


def test_a_name_reads_as_words(taxonomy):
    assert RED_DRESS.name(taxonomy) == "red sleeveless dress"


def test_a_short_name_leaves_out_a_long_row_of_attributes(taxonomy):
    def short(key):
        return Style.from_key(key).short_name(taxonomy)

    details = "neckline=v|collar=shirt|material=cotton"
    assert short(f"shirt|color=white|pattern=striped|{details}") == "white striped shirt"
    assert short(f"shirt|color=white|pattern=solid|{details}") == "white shirt"
    assert short("full|color=red|neckline=v") == "red V-neck one-piece"
