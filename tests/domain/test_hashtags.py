import pytest

from fkg.domain.hashtags import hashtags


@pytest.mark.parametrize(
    ("caption", "tags"),
    [
        (None, []),
        ("Finally! #Prom#prom_2024 #PROM", ["prom", "prom_2024"]),
        ("＃結婚式 #शादी #café", ["結婚式", "शादी", "café"]),
        ("example.org/#party it&#39;s #️⃣", []),
        ("#prom/#party&#gala https://example.org/shop?page=2#dresses #ootd", ["prom", "party", "gala", "ootd"]),
    ],
)
def test_hashtags(caption, tags):
    assert hashtags(caption) == tags
