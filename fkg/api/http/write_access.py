"""Which requests may change the graph. One that gets here has the token, if the server has any."""

from starlette.requests import Request

PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")


def write_refusal(request: Request, has_token: bool, token_may_write: bool, allows_origins: bool) -> str | None:
    """Why the request may only read, or None if it may write."""
    if allows_origins:
        # The visitors of those sites can read the token that their pages send.
        return "This server was started with --allow-origin, so it changes nothing. Use `fkg concept` instead."
    if has_token and not token_may_write:
        return "This server's token only lets you read. `fkg serve --allow-teaching` lets it teach concepts too."
    if request.method != "POST":
        return "Send a mutation with POST."
    if _is_cross_site(request):
        return "Another site's page may not change the graph."
    if not has_token and _is_proxied(request):
        return "Through a proxy, the graph can be changed only if the server has FKG_TOKEN and --allow-teaching."
    return None


def _is_cross_site(request: Request) -> bool:
    """A proxy may change the Host header, so the browser's own verdict comes first. A program sends neither."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    return _has_other_origin(request)


def _is_proxied(request: Request) -> bool:
    """By default nginx adds no header, but it speaks HTTP/1.0 and replaces the Host that the page came from."""
    added = any(name in request.headers for name in PROXY_HEADERS)
    return added or request.scope["http_version"] == "1.0" or _has_other_origin(request)


def _has_other_origin(request: Request) -> bool:
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")
