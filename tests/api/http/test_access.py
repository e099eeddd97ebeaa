import socket

import pytest

from fkg.api.http.access import allowed_hosts, allowed_origin, listen
from fkg.domain.errors import FkgError


def test_connections_send_each_answer_at_once():
    with listen("localhost", 0, token=None) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_local_server_keeps_to_local_names_even_with_a_token():
    with listen("127.0.0.1", 0, token="secret") as listener:
        assert set(allowed_hosts(listener)) == {"localhost", "127.0.0.1", "[::1]"}


def test_an_origin_is_spelt_as_a_browser_sends_it():
    assert allowed_origin("HTTPS://Shop.example:443/", None) == "https://shop.example"
    assert allowed_origin("http://localhost:3000", None) == "http://localhost:3000"
    assert allowed_origin("*", "secret") == "*"
    for wrong in ("shop.example", "https://shop.example/cart", "https://*.example", "http://a:b", "null", "*"):
        with pytest.raises(FkgError):
            allowed_origin(wrong, None)


def test_only_an_allowed_origin_passes_the_preflight(serve):
    def preflight(client, origin):
        asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        return client.options("/graphql", headers={"Origin": origin, **asked}).headers.get(allow)

    shop, allow = "https://shop.example", "access-control-allow-origin"
    client = serve(token="secret", origins=[shop])
    refused = client.post("/graphql", json={"query": "{ __typename }"}, headers={"Origin": shop})

    assert [preflight(client, shop), preflight(client, "https://other.example")] == [shop, None]
    assert (refused.status_code, refused.headers[allow]) == (401, shop)
    assert preflight(serve(), shop) is None
