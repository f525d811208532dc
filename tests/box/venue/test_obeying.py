"""A room's check-in against hubs that are made up, over real sockets."""

import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import msgspec
from msgspec.structs import replace

from banwu.box.api.access.invitations import Invitations
from banwu.box.upkeep.chores import Chores
from banwu.box.venue import orders
from banwu.box.venue.check_in import CheckIn
from banwu.box.venue.messages import Call, News, RoomReport, encoded_parts
from banwu.box.venue.obeying import Obedience
from banwu.box.venue.orders import Order, Request
from tests.box.decisions.boxes import StateFolder
from tests.running_box import until


@contextmanager
def room_under(answer, state):
    """`answer` gives a status and a body for each call. Yields the calls so far, the chores and the room's side."""
    calls = []

    class Hub(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append(msgspec.msgpack.decode(self.rfile.read(int(self.headers["content-length"])), type=Call))
            status, body = answer(calls[-1])
            self.send_response(status)
            self.end_headers()
            self.wfile.write(msgspec.msgpack.encode(body))

        def log_message(self, *_):
            pass

    settings = StateFolder(state, room=True).live
    config = settings.file.config
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub, closing(Chores()) as chores:
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        check_in = CheckIn(state, replace(config.hub, url=f"http://127.0.0.1:{hub.server_port}"), RoomReport)
        obedience = Obedience(check_in, settings, None, Invitations(), config.network)
        for chore in check_in.chores():
            chores.start(chore)
        yield calls, chores, obedience
        hub.shutdown()


def test_a_room_says_why_it_cannot_invite_end_a_party_or_do_what_a_later_release_asks(tmp_path):
    requests = [Request("1", orders.INVITE), Request("2", orders.END_PARTY), Request("3", "juggle")]
    news = News(parts=encoded_parts({orders.REQUESTS.name: requests}))
    with room_under(lambda _: (200, news), tmp_path) as (calls, *_):
        replies = until(lambda: calls and orders.REPLIES.read(calls[-1].report.parts))
    assert [reply.refusal for reply in replies] == [orders.NO_PHONES, orders.NO_GUESTS, orders.UNKNOWN_KIND]
    assert not any(reply.code for reply in replies)


def test_an_order_is_carried_out_once_and_without_the_styles_of_a_later_release(tmp_path):
    news = News(parts=encoded_parts({orders.ORDER.name: Order(id="1", styles=["waltz", "rock"])}))
    with room_under(lambda _: (200, news), tmp_path) as (calls, _, obedience):
        obedience.carry_out(until(obedience.order_waiting))
        assert obedience.order_waiting() is None
        until(lambda: orders.STATE.read(calls[-1].report.parts).order_done == "1")
        assert orders.STATE.read(calls[-1].report.parts).styles == ["rock"]


def test_a_room_whose_secret_is_taken_draws_another_and_keeps_it_across_a_restart(tmp_path):
    secrets = {}

    def answer(call):
        secrets[call.secret] = None
        return 200, News(secret_taken=call.secret == next(iter(secrets)))

    with room_under(answer, tmp_path):
        until(lambda: len(secrets) == 2)
    with room_under(answer, tmp_path) as (calls, *_):
        assert until(lambda: calls)[0].secret == list(secrets)[1]


def test_an_older_hub_is_one_problem_and_is_not_pressed(tmp_path):
    with room_under(lambda _: (404, {}), tmp_path) as (calls, chores, _):
        (problem,) = until(chores.problems)
        assert (problem.explanation.causes, len(calls)) == (["hub_other_release"], 1)
