from fkg.domain.styles import Style

RED_DRESS = Style.of("dress", {"sleeve_length": "sleeveless", "color": "red"})


def test_a_key_lists_dimensions_alphabetically():
    assert RED_DRESS.key == "dress|color=red|sleeve_length=sleeveless"
    assert Style.from_key(RED_DRESS.key) == RED_DRESS


def test_a_name_reads_as_words(taxonomy):
    assert RED_DRESS.name(taxonomy) == "red sleeveless dress"
