import asyncio

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from banwu.box.api.access import guard
from banwu.box.api.access.credentials import Access
from banwu.box.state.devices import Devices

PHONE = "198.51.100.7"  # only ever written into a request's scope: nothing is sent anywhere


@pytest.fixture
def access(state):
    return Access(Devices(state))


@pytest.fixture
def bearer(access):
    return f"Bearer {access.devices.token_path.read_text().strip()}"


@pytest.fixture
def call(access):
    async def length(request):
        return PlainTextResponse(str(len(await request.body())))

    app = guard.Guard(Starlette(routes=[Route("/{any:path}", length, methods=["GET", "POST"])]), access, ["room3.lan"])

    def call(caller="127.0.0.1", route="/api/status", content=b"", box="127.0.0.1", method="POST", **headers):
        async def post():
            transport = httpx.ASGITransport(app, client=(caller, 1))
            async with httpx.AsyncClient(transport=transport, base_url=f"http://{box}:8770") as http:
                named = {name.replace("_", "-"): value for name, value in headers.items()}
                return (await http.request(method, route, content=content, headers=named)).status_code

        return asyncio.run(post())

    return call


def test_loopback_needs_no_token_and_every_other_caller_does(call, bearer):
    assert call() == call("::1") == 200
    assert call(PHONE) == call(PHONE, authorization="Bearer wrong") == call(PHONE, "/openapi.json") == 401
    assert call(PHONE, authorization=bearer) == 200


def test_only_the_pages_are_open_to_all(call):
    assert call(PHONE, "/console", method="GET") == call(PHONE, "/assets/index.js", method="GET") == 200
    assert call(PHONE, "/console") == call(PHONE, "/metrics", method="GET") == 401


def test_a_kiosk_needs_no_token_where_the_box_listens_on_its_network_address_alone(call):
    assert (call("192.0.2.1", box="192.0.2.1"), call(PHONE, box="192.0.2.1")) == (200, 401)
    assert call(PHONE, box="192.0.2.1", host=f"{PHONE}:8770") == 401
    assert call("192.0.2.1", box="192.0.2.1", x_forwarded_for=PHONE) == 401


def test_a_proxy_on_the_box_does_not_make_its_callers_local(call):
    assert call(x_forwarded_for=PHONE) == 401


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": "null"},
        {"referer": "http://other.example/page"},
        {"sec_fetch_site": "cross-site"},
        {"host": "rebound.example:8770", "origin": "http://rebound.example:8770"},
        {"host": "127.0.0.1.rebound.example"},
        {"host": "[::1"},
    ],
)
def test_another_origin_or_a_rebound_name_is_refused_even_with_the_token(call, bearer, headers):
    assert call(authorization=bearer, **headers) == 403


@pytest.mark.parametrize("host", ["localhost:8770", "[::1]:8770", "ROOM3.lan"])
def test_the_boxs_own_pages_are_let_in(call, host):
    assert call(host=host, origin=f"http://{host}", sec_fetch_site="same-origin") == 200


def test_a_body_is_limited_whether_or_not_it_states_its_length(call):
    async def chunks():
        for _ in range(5):
            yield bytes(guard.LARGEST_BODY // 4)

    assert call(content=bytes(guard.LARGEST_BODY)) == 200
    assert call(content=bytes(guard.LARGEST_BODY + 1)) == call(content=chunks()) == 413


def test_one_caller_past_the_rate_leaves_the_others_alone(request, monkeypatch):
    monkeypatch.setattr(guard, "RATE", 0.001)
    monkeypatch.setattr(guard, "BURST", 2.5)
    call = request.getfixturevalue("call")  # the guard takes its limits when it is made
    assert [call(PHONE) for _ in range(4)] == [401, 401, 401, 429]
    assert call() == 200
