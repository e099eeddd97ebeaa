"""Photos that are given by URL. They are fetched only on request, from public addresses, and once."""

import re
import socket
import time
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from pathlib import Path
from typing import TypeGuard

import urllib3
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, MaxRetryError

from fkg.domain.errors import FkgError
from fkg.domain.photos import Photo, PhotoOrRecord, Skipped
from fkg.domain.records import Occasion, Post
from fkg.folders import home_folder, write_atomically
from fkg.parallel import ordered_map

URL = re.compile(r"[a-z]+://", re.IGNORECASE)
NOT_FETCHED = "a photo given by URL; add --download to fetch it"
CONNECTIONS = 4
LARGEST_MEGABYTES = 50
READ_TIMEOUT_SECONDS = 15
TOTAL_SECONDS = 120
RETRIES = urllib3.Retry(
    total=None,
    connect=1,
    read=1,
    status=2,
    other=0,
    redirect=5,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=60,
    raise_on_status=False,
)
NAT64 = ip_network("64:ff9b::/96")


def photo_on_web(url: str, post: Post, occasion: Occasion | None) -> Photo:
    """It can be read once it has been through `with_downloads`."""
    if not url.lower().startswith(("http://", "https://")):
        raise FkgError("only http and https URLs are fetched")
    if re.match(r"\w+://[^/?#]*@", url):
        raise FkgError("the photo's URL has a login in it")
    return Photo(url, partial(_read_downloaded, url), post, occasion)


def with_downloads(items: Iterable[PhotoOrRecord | Skipped], download: bool) -> Iterator[PhotoOrRecord | Skipped]:
    """The same items in the same order, with a photo on the web either fetched or skipped."""
    if not download:
        yield from (_if_downloaded(item) if _is_on_web(item) else item for item in items)
        return
    with _client() as client:
        yield from ordered_map(lambda item: _fetched(item, client) if _is_on_web(item) else item, items, CONNECTIONS)


def forget_downloads(hashes: Iterable[str]) -> None:
    """Empties the files and does not delete them, so that they are not fetched again."""
    for path in map(_photo_file, hashes):
        if path.exists():
            path.write_bytes(b"")


def is_public(address: str) -> bool:
    found = ip_address(address)
    if isinstance(found, IPv6Address):
        # Some IPv6 addresses embed an IPv4 one.
        nat64_address = IPv4Address(found.packed[-4:]) if found in NAT64 else None
        found = found.ipv4_mapped or found.sixtofour or nat64_address or found
    site_local = isinstance(found, IPv6Address) and found.is_site_local
    return found.is_global and not (found.is_multicast or found.is_reserved or site_local)


class _PublicConnection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """Every redirect comes through here, and the address that was checked is the one that is connected to."""
        found = socket.getaddrinfo(self.host.strip("[]"), self.port, type=socket.SOCK_STREAM)
        *others, last = addresses = [str(address[0]) for *_, address in found]
        if not all(map(is_public, addresses)):
            raise FkgError(f"{self.host} is a private address")
        for address in others:
            try:
                return socket.create_connection((address, self.port), READ_TIMEOUT_SECONDS)
            except OSError:
                continue
        return socket.create_connection((last, self.port), READ_TIMEOUT_SECONDS)


class _PublicSecureConnection(_PublicConnection, HTTPSConnection):
    pass


class _PublicPool(urllib3.HTTPConnectionPool):
    ConnectionCls = _PublicConnection


class _PublicSecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _PublicSecureConnection


def _is_on_web(item: PhotoOrRecord | Skipped) -> TypeGuard[Photo]:
    return isinstance(item, Photo) and URL.match(item.name) is not None


def _client() -> urllib3.PoolManager:
    client = urllib3.PoolManager(headers={"User-Agent": "fkg"}, maxsize=CONNECTIONS, timeout=READ_TIMEOUT_SECONDS)
    client.pool_classes_by_scheme = {"http": _PublicPool, "https": _PublicSecurePool}
    return client


def _fetched(photo: Photo, client: urllib3.PoolManager) -> PhotoOrRecord | Skipped:
    if not _downloaded_file(photo.name):
        try:
            data = _fetch(photo.name, client)
        except (FkgError, HTTPError, ValueError) as error:
            return Skipped(photo.name, f"not fetched: {error.reason if isinstance(error, MaxRetryError) else error}")
        content = sha256(data).hexdigest()
        if not _photo_file(content).exists():
            write_atomically(_photo_file(content), data)
        write_atomically(_url_file(photo.name), content.encode())
    return _if_downloaded(photo)


def _fetch(url: str, client: urllib3.PoolManager) -> bytes:
    data = bytearray()
    with client.request("GET", url, retries=RETRIES, preload_content=False) as response:
        deadline = time.monotonic() + TOTAL_SECONDS
        if response.status != 200:
            expired = " (Instagram's links expire after some days)" if response.status in (403, 410) else ""
            raise FkgError(f"the server answered {response.status}{expired}")
        if (kind := response.headers.get("Content-Type", "")).startswith(("text/html", "video/")):
            raise FkgError(f"the server sent {kind}, not a photo")
        while chunk := response.read1(1 << 16):
            data += chunk
            if len(data) + (response.length_remaining or 0) > LARGEST_MEGABYTES * 1e6:
                raise FkgError(f"it is larger than {LARGEST_MEGABYTES} MB")
            if time.monotonic() > deadline:
                raise FkgError(f"it took more than {TOTAL_SECONDS} seconds")
    if not data:
        raise FkgError("the server sent nothing")
    return bytes(data)


def _if_downloaded(photo: Photo) -> PhotoOrRecord | Skipped:
    if not (path := _downloaded_file(photo.name)):
        return Skipped(photo.name, NOT_FETCHED, expected=True)
    return photo if path.stat().st_size else Skipped(photo.name, "forgotten", expected=True)


def _downloaded_file(url: str) -> Path | None:
    pointer = _url_file(url)
    return path if pointer.exists() and (path := _photo_file(pointer.read_text())).is_file() else None


def _read_downloaded(url: str) -> bytes:
    if path := _downloaded_file(url):
        return path.read_bytes()
    raise FileNotFoundError("given by URL, and not yet fetched by `fkg ingest --download`")


def _photo_file(content: str) -> Path:
    return home_folder() / "downloads" / "photos" / content


def _url_file(url: str) -> Path:
    """Holds the hash of the photo that the URL gave."""
    return home_folder() / "downloads" / "urls" / sha256(url.encode()).hexdigest()
