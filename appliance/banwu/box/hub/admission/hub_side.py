"""What a box with `hub.serve` keeps running: its identity, its port for rooms, and its announcement."""

import logging
import os
import socket
import ssl
import threading
from collections.abc import Iterator
from pathlib import Path

from banwu.box.hub.admission.identity import FILE_NAME, NoIdentity, create_identity, present_identity, read_identity
from banwu.box.hub.admission.register import Register
from banwu.box.problems import Monitor, Problem, problem_of
from banwu.box.system.ports import network_addresses
from banwu.box.upkeep.chores import Chore
from banwu.box.workers.process import once
from banwu.errors import BanwuError, unwritable
from banwu.files import stamp_of
from banwu.messages import recognised

ADDRESS_SECONDS = 3.0  # between looks at the box's own addresses

log = logging.getLogger(__name__)


class HubSide:
    def __init__(self, state: Path, listener: socket.socket) -> None:
        from banwu.box.hub.admission.discovery import Announcer  # only a hub pays for its library

        self.listener = listener
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.minimum_version = ssl.TLSVersion.TLSv1_3
        self.tls.num_tickets = 0  # no room resumes a session
        self.register: Register | None = None  # None until the identity has been read
        self._state, self._path = state, state / FILE_NAME
        self._host, self._port = listener.getsockname()[:2]
        self._stamp: object = None
        self._announcer, self._announcing = Announcer(), threading.Lock()
        self._is_closed = False

    def chores(self) -> list[Chore]:
        return [
            Chore("identity", self.follow_identity, Monitor("hub_identity_failing")),
            Chore("announce", self.announce, Monitor("hub_not_announced"), every=ADDRESS_SECONDS),
        ]

    def follow_identity(self) -> None:
        """`banwu hub restore` replaces the file while the box runs."""
        if not os.path.lexists(self._path):
            once(None, create_identity, self._path)  # the library for that takes memory which is never given back
        stamp = stamp_of(self._path)
        if stamp == self._stamp:
            return
        try:
            identity = read_identity(self._path)
        except NoIdentity:
            self._set_aside()
            raise
        if not self.register or self.register.identity.certificate != identity.certificate:
            register = Register(self._state, identity)
            present_identity(self.tls, self._path)
            self.register = register
            log.info("This hub's id is %s", identity.id)
        self._stamp = stamp

    def problems(self) -> Iterator[Problem]:
        """A room that was shut out goes on asking, which is no problem of the hub's."""
        if not self.register:
            return
        waiting = self.register.waiting()
        count = sum(room.kind != "revoked" for room in waiting.rooms)
        if count:
            yield problem_of("rooms_waiting", count=count)
        if waiting.lost:
            yield problem_of("rooms_lost", count=waiting.lost)

    def close(self) -> None:
        with self._announcing:
            self._is_closed = True
            self._announcer.close()

    def _set_aside(self) -> None:
        try:
            self._path.replace(f"{self._path}.damaged")
        except OSError as error:
            raise unwritable(self._path, error) from error

    def announce(self) -> None:
        """Only where the port is open, so a hub on loopback tells the network nothing."""
        hosts = [host for host in network_addresses() if self._host in ("0.0.0.0", host)]
        with self._announcing:
            if self.register and not self._is_closed:
                try:
                    self._announcer.announce(self.register.identity.id, hosts, self._port)
                except OSError as error:
                    raise BanwuError(recognised(error.strerror or str(error))) from error
