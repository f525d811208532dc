"""A room as its hub sees it: the same calls over TLS, at the same times, with no show behind them and nothing kept."""

import itertools
import random
import secrets
import threading
import time
from collections.abc import Callable
from ipaddress import IPv4Address
from typing import Any

import msgspec

from banwu.box.decisions.exchange import Answer, Offer
from banwu.box.decisions.records import SETTING
from banwu.box.hub.admission.asking import Candidate, ask
from banwu.box.hub.admission.messages import NONCE_BYTES, Application
from banwu.box.hub.holdings import Holdings
from banwu.box.hub.link import call, pinned_link
from banwu.box.state.config import DEFAULTS
from banwu.box.system.status import VERSION
from banwu.box.venue.check_in import BETWEEN_CALLS, RETRY_SECONDS
from banwu.box.venue.messages import RECORDS, Call, News, RoomReport, encoded_parts
from banwu.box.venue.orders import STATE, RoomState
from banwu.box.venue.records import UNPROMPTED_SECONDS
from banwu.errors import BanwuError
from banwu.terms import STYLES

POLL_SECONDS = DEFAULTS["hub"]["poll_seconds"]
# Each room has an address of its own, as in a venue. A hub takes hundreds of callers from one address for a flood.
FIRST_ADDRESS = IPv4Address("127.1.0.1")


class LightRoom:
    def __init__(self, name: str, hub: Candidate, credential: str, stopped: threading.Event) -> None:
        self.arrivals: dict[tuple[str, str], float] = {}  # when each setting's name and value came, on the steady clock
        self.failures = 0
        self._name, self._hub, self._credential, self._stopped = name, hub, credential, stopped
        self._link = pinned_link(hub.address, hub.certificate, credential)
        self._client = self._link.client(str(FIRST_ADDRESS + int(name)))
        self._secret, self._serials = secrets.token_hex(16), itertools.count()
        self._news, self._offer, self._song = News(), Offer(), ""
        self._polls = itertools.count(random.Random(name).randrange(1000))  # rooms start at different times
        threading.Thread(target=self._repeat, args=[self._listen, 0, BETWEEN_CALLS], daemon=True).start()
        first_poll = random.Random(name).uniform(0, POLL_SECONDS)
        threading.Thread(target=self._repeat, args=[self._poll, first_poll, POLL_SECONDS], daemon=True).start()

    def _repeat(self, work: Callable[[], None], rest: float, every: float) -> None:
        while not self._stopped.wait(rest):
            try:
                work()
                rest = every
            except BanwuError:
                self.failures += not self._stopped.is_set()
                rest = RETRY_SECONDS

    def _listen(self) -> None:
        news = self._check_in(self._news.edition)
        if news.marks.get(RECORDS) != self._news.marks.get(RECORDS):
            self._exchange_records()
        self._news = news

    def _poll(self) -> None:
        """What a room does unasked. A real one reports a few times for each song, so this reports once a minute."""
        self._song = f"第{next(self._serials)}首歌"
        self._check_in(seen="")
        if next(self._polls) % round(UNPROMPTED_SECONDS / POLL_SECONDS) == 0:
            self._exchange_records()
        ask(self._hub, self._credential, Application(name=self._name, commitment=bytes(NONCE_BYTES)))
        with self._link.client() as client:
            call(client, "GET", "holdings", Holdings)

    def _check_in(self, seen: str) -> News:
        parts = encoded_parts({STATE.name: RoomState(styles=list(STYLES))})
        report = RoomReport(
            name=self._name, version=VERSION, pack="starter", mode="dancing", song=self._song, parts=parts
        )
        return self._post(
            "check-in", Call(secret=self._secret, serial=next(self._serials), report=report, seen=seen), News
        )

    def _exchange_records(self) -> None:
        more = True
        while more:
            answer = self._post("records", self._offer, Answer)
            self._offer, more = Offer(after=answer.last, receipt=answer.receipt), answer.more
            for record in answer.records:
                if record.kind == SETTING:
                    self.arrivals.setdefault((record.subject, record.value), time.monotonic())

    def _post(self, route: str, message: object, kind: type[Any]) -> Any:
        return call(self._client, "POST", route, kind, content=msgspec.msgpack.encode(message))
