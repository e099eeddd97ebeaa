import pytest
from starlette.requests import Request

from fkg.api.http.write_access import write_refusal

OWN, PUBLIC = "http://localhost:8000", "https://fkg.example"


def may_write(headers, has_token, version="1.1"):
    pairs = [(name.encode(), value.encode()) for name, value in {"host": "localhost:8000", **headers}.items()]
    request = Request({"type": "http", "method": "POST", "http_version": version, "headers": pairs})
    return write_refusal(request, has_token, token_may_write=True, allows_origins=False) is None


@pytest.mark.parametrize(
    ("headers", "without_token", "with_token"),
    [
        ({}, True, True),
        ({"origin": OWN}, True, True),
        ({"origin": OWN, "sec-fetch-site": "same-origin"}, True, True),
        ({"origin": "http://localhost:3000", "sec-fetch-site": "same-site"}, False, False),
        ({"origin": PUBLIC, "sec-fetch-site": "cross-site"}, False, False),
        ({"origin": "null"}, False, False),
        ({"origin": PUBLIC, "sec-fetch-site": "same-origin"}, False, True),
        ({"forwarded": "for=192.0.2.1"}, False, True),
    ],
)
def test_only_the_own_page_or_a_program_writes_and_through_a_proxy_only_with_a_token(
    headers, without_token, with_token
):
    assert (may_write(headers, False), may_write(headers, True)) == (without_token, with_token)


def test_a_proxy_that_adds_no_header_is_known_by_its_protocol():
    assert not may_write({}, has_token=False, version="1.0")
