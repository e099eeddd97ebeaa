"""Who may reach the server: this machine, or whoever has the token."""

import socket
from contextlib import suppress
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from fkg.domain.errors import FkgError

LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")


class RequireToken:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and compare_digest(token.strip().encode("latin-1"), self._token):
            await self._app(scope, receive, send)
        else:
            refusal = {"errors": [{"message": "Send the server's FKG_TOKEN as `Authorization: Bearer TOKEN`."}]}
            await JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Refuses an address that other machines can reach, unless there is a token."""
    try:
        family, *_, address = min(socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM))
        if not token and not ip_address(address[0]).is_loopback:
            raise FkgError(f"Other machines can reach {host}, so set FKG_TOKEN to a secret that clients must send.")
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise FkgError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --host or --port."
        ) from error
    # asyncio sets this only on sockets that it made. Without it, each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def host_of(listener: socket.socket) -> str:
    """The listener's address as it stands in a URL."""
    address = ip_address(listener.getsockname()[0])
    return "localhost" if address.is_unspecified else f"[{address}]" if address.version == 6 else str(address)


def allowed_hosts(listener: socket.socket) -> list[str]:
    """A web page can point its own name at this machine, so a local server answers only to local names.

    Any other server goes by names that it cannot know, and has its token for a guard.
    """
    return [*LOCAL_NAMES, host_of(listener)] if ip_address(listener.getsockname()[0]).is_loopback else ["*"]


def allowed_origin(origin: str, token: str | None) -> str:
    """As a browser sends it: in lower case, with no path and no default port."""
    if origin == "*":
        if not token:
            raise FkgError("With `--allow-origin '*'` any web page could read the graph, so set FKG_TOKEN as well.")
        return origin
    with suppress(ValueError):
        parts = urlsplit(origin.strip().lower())
        if parts.scheme and parts.hostname and parts.path in ("", "/") and not {*"*@?#"} & {*origin}:
            is_default = parts.port == {"http": 80, "https": 443}.get(parts.scheme, 0)
            return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if is_default else parts.netloc}"
    raise FkgError(f"{origin!r} is no origin. Give a scheme and a host, such as https://shop.example.")
