"""The Maven repository to download from: the user's mirror of Maven Central, or Central itself."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from jgo.constants import MAVEN_CENTRAL_URL

from fkg.domain.errors import FkgError


@dataclass(frozen=True)
class Repository:
    url: str
    login: tuple[str, str] | None = field(default=None, repr=False)


def find_repository() -> Repository:
    path = Path.home() / ".m2" / "settings.xml"
    if not path.is_file():
        return Repository(MAVEN_CENTRAL_URL)
    try:
        settings = ElementTree.parse(path)
    except ElementTree.ParseError as error:
        raise FkgError(f"Cannot read the Maven settings in {path}: {error}") from error

    mirrors = [mirror for mirror in settings.iterfind("{*}mirrors/{*}mirror") if _covers_central(mirror)]
    if not mirrors:
        return Repository(MAVEN_CENTRAL_URL)
    # As in Maven, a mirror of Central by name wins over an earlier pattern.
    mirror = min(mirrors, key=lambda mirror: _text(mirror, "mirrorOf") != "central")
    logins = {
        _text(server, "id"): (_text(server, "username"), _text(server, "password"))
        for server in settings.iterfind("{*}servers/{*}server")
    }
    return _repository(_text(mirror, "url"), logins.get(_text(mirror, "id")))


def _repository(url: str, login: tuple[str, str] | None) -> Repository:
    """Moves a login out of the URL, which error messages show."""
    parts = urlsplit(url.rstrip("/"))
    if parts.username:
        login = unquote(parts.username), unquote(parts.password or "")
    return Repository(parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), login)


def _covers_central(mirror: ElementTree.Element) -> bool:
    patterns = {pattern.strip() for pattern in _text(mirror, "mirrorOf").split(",")}
    return "!central" not in patterns and not patterns.isdisjoint({"central", "*", "external:*"})


def _text(element: ElementTree.Element, tag: str) -> str:
    text = element.findtext("{*}" + tag, "").strip()
    return re.sub(r"\$\{env\.(\w+)\}", lambda variable: os.environ.get(variable[1], variable[0]), text)
