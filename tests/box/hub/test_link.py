"""What a room says when a call on its hub fails."""

import socket
import threading

import httpx
import pytest

from banwu.box.explanations import explain
from banwu.box.hub.link import HubLink, call
from banwu.errors import BanwuError, message_of
from tests.box.hub.light_hub import light_hub
from tests.programs import free_port


def failure_of(client, **request):
    with client, pytest.raises(BanwuError) as raised:
        call(client, "GET", "holdings", dict, **request)
    return explain(message_of(raised.value))


def client_at(port):
    return HubLink(f"http://127.0.0.1:{port}", "").client()


def client_answered(status, **content):
    return httpx.Client(
        base_url="http://hub", transport=httpx.MockTransport(lambda _: httpx.Response(status, **content))
    )


def test_a_hub_that_is_off_stalls_or_hangs_up_is_described_in_plain_words():
    assert failure_of(client_at(free_port())).code == "not_running"
    with socket.create_server(("127.0.0.1", 0)) as stalled:
        assert failure_of(client_at(stalled.getsockname()[1]), timeout=0.05).causes == ["timed_out"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=lambda: listener.accept()[0].close()).start()
        assert failure_of(client_at(listener.getsockname()[1])).code == "hub_hung_up"


@pytest.mark.parametrize(
    ("status", "content", "words"),
    [
        (507, {"json": {"error": "disk is full", "explanation": {}}}, "changes wait here"),
        (422, {"json": {"error": "no such song", "explanation": {}}}, "replies with status 422: no such song"),
        (422, {"json": {"error": "as release 0.1 writes it"}}, "release"),
        (502, {"content": b"Bad \xff Gateway"}, "Gateway"),
    ],
)
def test_a_refusal_is_a_sentence_and_not_the_reply_as_it_came(status, content, words):
    what = failure_of(client_answered(status, **content)).what.en
    assert words in what
    assert "{" not in what


def test_the_system_probes_a_quiet_connection_to_the_hub():
    with light_hub() as hub, hub.link.client() as client:
        connection = client.get("/api/hub/house").extensions["network_stream"].get_extra_info("socket")
        assert connection.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL) < 5
