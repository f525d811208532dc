"""A hub's TLS port and a room's side of admission, over real sockets, with no show and no workers."""

import asyncio
import socket
import threading
from contextlib import contextmanager, suppress
from functools import cache
from types import SimpleNamespace

from fastapi import FastAPI, Response

from banwu.box.api.access.credentials import Access
from banwu.box.api.rooms_port import RoomsPort
from banwu.box.api.routes import admission
from banwu.box.hub.admission import identity
from banwu.box.hub.admission.hub_side import HubSide
from banwu.box.hub.admission.membership import membership_file
from banwu.box.hub.admission.room_side import RoomSide
from banwu.box.hub.link import current_link
from banwu.box.state.config import HubConfig
from banwu.box.state.devices import Devices


@cache
def pattern(size):
    return bytes(index % 251 for index in range(size))


async def _echo(request):
    return Response(await request.body())


@contextmanager
def tls_hub(state, port=0, host="127.0.0.1"):
    """Its `side`, its `port`, its `devices`, and the `requests` that have passed its guard, with their bodies."""
    state.mkdir(exist_ok=True)
    if not (state / identity.FILE_NAME).exists():
        identity.create_identity(state / identity.FILE_NAME)
    app, requests = FastAPI(), []
    app.include_router(admission.rooms_router)
    app.add_route("/api/hub/large", lambda _: Response(pattern(100_001)))
    app.add_route("/api/hub/echo", _echo, ["POST"])
    app.add_route("/api/status", lambda _: Response())

    async def noting(scope, receive, send):
        async def noted():
            message = await receive()
            requests.append((scope["path"], dict(scope["headers"]), message.get("body", b"")))
            return message

        await app(scope, noted, send)

    def serve():
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(serving)
        loop.run_until_complete(asyncio.sleep(0.01))  # for its connections to close
        loop.close()

    with socket.create_server((host, port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        side, loop = HubSide(state, listener), asyncio.new_event_loop()
        side.follow_identity()
        app.state.parts = SimpleNamespace(in_venue=SimpleNamespace(hub_side=side))
        serving = loop.create_task(RoomsPort(noting, Access(Devices(state)), listener, side.tls).serve())
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield SimpleNamespace(side=side, port=listener.getsockname()[1], devices=Devices(state), requests=requests)
        finally:
            loop.call_soon_threadsafe(serving.cancel)
            thread.join()
            side.close()


def waiting_at(hub):
    return {room.name: room for room in hub.side.register.waiting().rooms}


def admit(hub, *rooms):
    for room in rooms:
        room.join()
    hub.side.register.admit([waiting_at(hub)[room.name].code for room in rooms])
    assert [room.join() for room in rooms] == [None] * len(rooms)


class Room:
    def __init__(self, folder, name, url, id=""):
        self.name, self.state, self.notices = name, folder / name, []
        self.state.mkdir(exist_ok=True)
        self.config = HubConfig(url=url, token="", poll_seconds=60, id=id)
        self.side = RoomSide(self.state, self.config, name, lambda notice, _: self.notices.append(notice))

    def join(self):
        """The code of the problem that remains."""
        self.side.join()
        return self.side.problem and self.side.problem.explanation.code

    @property
    def code(self):
        return self.side.problem.explanation.values["code"]

    @property
    def membership(self):
        return membership_file(self.state).load()

    def link(self):
        return current_link(self.state, self.config)

    def get(self, route="/api/hub/large"):
        with self.link().client() as client:
            return client.get(route)
