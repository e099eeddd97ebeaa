import pytest

from fkg.domain.hashtags import hashtags


@pytest.mark.parametrize(
    ("caption", "tags"),
    [
        (None, []),
        ("Finally! #Prom#prom_2024 #PROM", ["prom", "prom_2024"]),
        ("＃結婚式 #शादी #café", ["結婚式", "शादी", "café"]),
        ("example.org/#party it&#39;s #️⃣", []),
    ],
)
def test_hashtags(caption, tags):
    assert hashtags(caption) == tags
