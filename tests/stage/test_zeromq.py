import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import msgpack
import pytest
import zmq
import zmq.auth
from zmq.utils.monitor import recv_monitor_message

from banwu.stage.zeromq import ZeroMQPublisher
from tests.running_box import Subscriber, until


def test_a_stalled_subscriber_loses_messages_and_holds_nobody_up():
    with (
        closing(ZeroMQPublisher("tcp://127.0.0.1:*")) as publisher,
        Subscriber(publisher.endpoint, rcvhwm=1, rcvbuf=4096) as stalled,
    ):
        until(publisher.joined)
        with Subscriber(publisher.endpoint) as lively:
            until(publisher.joined)
            for seq in range(2000):
                assert not publisher.joined()
                publisher.send(msgpack.packb({"seq": seq, "padding": bytes(5000)}))
                assert lively.receive()["seq"] == seq
        held = 0
        while stalled.socket.poll(300):
            held += bool(stalled.receive())
    assert 0 < held < 200


@pytest.mark.parametrize("stranger", ["no key", "own key"])
def test_with_curve_only_a_renderer_whose_key_is_listed_can_listen(tmp_path, stranger):
    with closing(ZeroMQPublisher("tcp://127.0.0.1:*", tmp_path)) as publisher:
        server, _ = zmq.auth.load_certificate(tmp_path / "box.key")

        def keys(public, secret):
            return {"curve_serverkey": server, "curve_publickey": public, "curve_secretkey": secret}

        with Subscriber("inproc://nowhere", **(keys(*zmq.curve_keypair()) if stranger == "own key" else {})) as refused:
            with refused.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED) as monitor:
                refused.socket.connect(publisher.endpoint)
                assert monitor.poll(60_000)
                recv_monitor_message(monitor)
                refused.socket.disable_monitor()
            assert not publisher.joined()
        listed = keys(*zmq.auth.load_certificate(tmp_path / "renderers" / "renderer.key_secret"))
        with Subscriber(publisher.endpoint, **listed) as renderer:
            until(publisher.joined)
            publisher.send(msgpack.packb({"seq": 1}))
            assert renderer.receive() == {"seq": 1}
    assert (tmp_path / "box.key_secret").stat().st_mode & 0o077 == 0


def test_the_example_subscriber_skips_what_came_while_it_was_held_up():
    example = Path(__file__).parents[2] / "docs/examples/subscriber.py"
    dancers = [{"hips": [0, 1, 0], "rotations": [0, 0, 0, 1]}]
    with (
        closing(ZeroMQPublisher("tcp://127.0.0.1:*")) as publisher,
        subprocess.Popen([sys.executable, example, publisher.endpoint], stdout=subprocess.PIPE, text=True) as reader,
    ):
        try:
            until(publisher.joined)
            reader.send_signal(signal.SIGSTOP)
            publisher.send(msgpack.packb({"type": "skeleton", "bones": ["head"]}))
            for time in range(20):
                publisher.send(msgpack.packb({"type": "frame", "time": time, "dancers": dancers}))
            reader.send_signal(signal.SIGCONT)
            printed = list(iter(lambda: int(reader.stdout.readline().split()[1]), 19))
        finally:
            reader.kill()
    assert len(printed) < 10
