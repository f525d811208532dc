"""The room's side of the check-in: one thread waits on the hub for news, and another tells it of each change."""

import itertools
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from banwu.box.problems import Monitor
from banwu.box.state.config import HubConfig
from banwu.box.state.json_file import JsonFile
from banwu.box.upkeep.chores import Chore
from banwu.box.venue.connection import HubConnection
from banwu.box.venue.messages import Call, News, RoomReport, Topic, encoded_parts
from banwu.errors import BanwuError, FileError

T = TypeVar("T")

SECRET_FILE = "room.json"
BETWEEN_CALLS = 0.2  # seconds, in case a hub answers at once every time
RETRY_SECONDS = 3.0  # after a failure, so that a hub that is back is soon heard


class CheckIn:
    """Add topics and followers before its chores start. They are called in its threads, and must be quick."""

    def __init__(self, state: Path, hub: HubConfig, report: Callable[[], RoomReport]) -> None:
        self.connection = HubConnection(state, hub)
        self.news: News | None = None  # the latest; None while the hub does not answer
        self._report = report
        self._secret_file = JsonFile(state / SECRET_FILE, str, private=True)
        self._secret = _stored_secret(self._secret_file) or _new_secret(self._secret_file)
        self._run = secrets.token_hex(8)
        self._topics: dict[str, Callable[[], object]] = {}
        self._followers: list[Callable[[News | None, News], None]] = []
        self._serials, self._reporting = itertools.count(), threading.Lock()
        self._sent: RoomReport | None = None
        retry = min(RETRY_SECONDS, hub.poll_seconds)
        self._listening = Chore("news", self._listen, Monitor("hub_failing", url=hub.url), BETWEEN_CALLS, retry)
        self._telling = Chore("report", self._tell_changes, Monitor("hub_failing", url=hub.url))

    def chores(self) -> list[Chore]:
        return [self._listening, self._telling]

    def add_to_report(self, topic: Topic[T], read: Callable[[], T | None]) -> None:
        """`read` is called once a second, and the hub is told when its answer has changed."""
        self._topics[topic.name] = read

    def on_mark(self, name: str, wake: Callable[[], None]) -> None:
        """Call `wake`, such as a chore's, when the mark changes and when the hub answers after a silence."""

        def follow(before: News | None, news: News) -> None:
            if before is None or before.marks.get(name) != news.marks.get(name):
                wake()

        self._followers.append(follow)

    def on_news(self, topic: Topic[T], take: Callable[[T | None], None]) -> None:
        """Call `take` when the hub says something else on the topic, and when it answers after a silence."""

        def follow(before: News | None, news: News) -> None:
            if before is None or before.parts.get(topic.name) != news.parts.get(topic.name):
                take(topic.read(news.parts))

        self._followers.append(follow)

    def _listen(self) -> None:
        before = self.news
        try:
            news = self._send(self._next_call(seen=before.edition if before else ""))
            if news.secret_taken:
                self._secret, self.news = _new_secret(self._secret_file), None
                return
            self.news = news
            for follow in self._followers:
                follow(before, news)
        except Exception:
            self.news = None
            raise

    def _tell_changes(self) -> None:
        if self.news is None:
            return
        call = self._next_call(seen="")
        if call.report != self._sent:
            with suppress(BanwuError):  # the thread that listens says what is wrong with the hub
                self._send(call)

    def _next_call(self, seen: str) -> Call:
        with self._reporting:
            parts = encoded_parts({name: read() for name, read in self._topics.items()})
            report = replace(self._report(), parts=parts)
            return Call(secret=self._secret, run=self._run, serial=next(self._serials), report=report, seen=seen)

    def _send(self, call: Call) -> News:
        self._sent = call.report
        try:
            return self.connection.post("check-in", call, News)
        except BanwuError:
            self._sent = None
            raise


def _stored_secret(file: JsonFile[str]) -> str:
    with suppress(FileError):
        return file.load()
    return ""


def _new_secret(file: JsonFile[str]) -> str:
    """A room that cannot store it still checks in, since it is then that the operator most needs to hear of it."""
    secret = secrets.token_hex(16)
    with suppress(FileError):
        file.save(secret)
    return secret
