import pytest
from jgo.constants import MAVEN_CENTRAL_URL

from fkg.domain.errors import FkgError
from fkg.localdb.maven import Repository, find_repository


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".m2").mkdir()
    return tmp_path / ".m2" / "settings.xml"


def mirrors(*patterns):
    entries = (
        f"<mirror><id>m{index}</id><mirrorOf>{pattern}</mirrorOf><url> https://m{index}.example/ </url></mirror>"
        for index, pattern in enumerate(patterns)
    )
    return f"<mirrors>{''.join(entries)}</mirrors>"


def test_without_settings_it_is_central(settings):
    assert find_repository() == Repository(MAVEN_CENTRAL_URL)


@pytest.mark.parametrize(
    ("patterns", "url"),
    [
        (["*"], "https://m0.example"),
        (["snapshots", "external:*"], "https://m1.example"),
        (["*", "central"], "https://m1.example"),
        (["snapshots, central"], "https://m0.example"),
        (["*,!central"], MAVEN_CENTRAL_URL),
        (["external:http:*"], MAVEN_CENTRAL_URL),
    ],
)
def test_the_mirror_is_chosen_as_maven_chooses(settings, patterns, url):
    settings.write_text(f'<settings xmlns="urn:maven:settings">{mirrors(*patterns)}</settings>')
    assert find_repository() == Repository(url)


def test_a_mirrors_login_may_come_from_the_environment(settings, monkeypatch):
    monkeypatch.setenv("MIRROR_TOKEN", "s3cret")
    server = "<server><id>m0</id><username>me</username><password>${env.MIRROR_TOKEN}</password></server>"
    settings.write_text(f"<settings>{mirrors('*')}<servers>{server}</servers></settings>")
    assert find_repository() == Repository("https://m0.example", ("me", "s3cret"))


def test_broken_settings_are_named(settings):
    settings.write_text("<settings><mirrors>")
    with pytest.raises(FkgError, match=r"settings\.xml: no element found"):
        find_repository()
