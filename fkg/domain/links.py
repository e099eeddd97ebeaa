"""The addresses that may go to a client."""


def web_link(url: str | None) -> str | None:
    """A client puts it in a page, where a `javascript:` address would run."""
    return url if url and url.lower().startswith(("https://", "http://")) else None
