"""The hub's part in a rollout: it stores what `plan` decides, and tells the rooms. A lone box is a hub with none."""

import math
import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path

from banwu.box.rollout import plan
from banwu.box.rollout.messages import ORDER, PROGRESS, Order
from banwu.box.rollout.plan import HUB, Member, Rollout
from banwu.box.software.held import held_releases
from banwu.box.software.system import running_version, version_order
from banwu.box.state.json_file import JsonFile
from banwu.box.venue.news import NewsFeed
from banwu.box.venue.rooms import KnownRoom, Rooms
from banwu.errors import BanwuError, Conflict
from banwu.messages import Message

FILE_NAME = "rollout.json"
HURRY_SECONDS = 3600.0  # a room that catches up days later must not be upgraded between two songs of a party
JUST_NOW = 3.0  # seconds since a room's call; the hub looks at its rooms once a second


class Coordinator:
    """Any thread may call it."""

    def __init__(self, state: Path, rooms: Rooms, news: NewsFeed, clock: Callable[[], float] = time.monotonic) -> None:
        self.rollout = Rollout()
        self._state, self._rooms, self._news, self._clock = state, rooms, news, clock
        self._file = JsonFile(state / FILE_NAME, Rollout)
        self._has_loaded = False
        self._lock = threading.Lock()
        # These start afresh with the hub, since no clock tells for how long it has been off.
        self._rollout_since = self._trial_since = clock()
        self._hurry_until = -math.inf
        news.add_topic(ORDER, self._order_for)

    @property
    def is_hurried(self) -> bool:
        return self._clock() < self._hurry_until

    def has_ever_started(self) -> bool:
        return self._file.path.exists()

    def rooms(self) -> list[Member]:
        return [self._member(room) for room in self._rooms.all()]

    def start(self, version: str, going_back: bool) -> None:
        """It replaces the rollout before, so a box that has failed in that one tries again."""
        with self._lock:
            self._load()
            if self.rollout.trial:
                raise Conflict(Message("rollout_on_trial", room=self.rollout.trial.name))
            if version not in (held.version for held in held_releases(self._state)):
                raise BanwuError(Message("rollout_not_held", version=version))
            versions = self.versions()
            ahead = {id: each for id, each in versions.items() if version_order(each) > version_order(version)}
            if going_back and not ahead:
                raise BanwuError(Message("rollout_none_ahead", version=version))
            if not going_back and all(version_order(each) >= version_order(version) for each in versions.values()):
                raise BanwuError(Message("rollout_none_behind", version=version))
            self._hurry_until, self._rollout_since = -math.inf, self._clock()
            self._keep(Rollout(id=secrets.token_hex(8), version=version, back_from=ahead if going_back else {}))

    def stop(self) -> None:
        """It takes effect even where it cannot be stored."""
        with self._lock:
            self._load()
            if not self.rollout.id:
                raise Conflict(Message("rollout_none"))
            self.rollout = plan.stopped(self.rollout)
            self._news.announce()
            self._keep(self.rollout)

    def hurry(self) -> None:
        with self._lock:
            self._load()
            if not self.rollout.id or self.rollout.halt:
                raise Conflict(Message("rollout_none"))
            self._hurry_until = self._clock() + HURRY_SECONDS
            self._news.announce()

    def advance(self) -> Order | None:
        """Act on what the rooms have reported, and return the order for the hub's own box."""
        with self._lock:
            self._load()
            if not self.rollout.id:
                return None
            rooms, now = self.rooms(), self._clock()
            rollout = plan.advanced(self.rollout, rooms, now - self._trial_since)
            if rollout != self.rollout:
                self._keep(rollout)
                self._trial_since = now
            return plan.order_for_hub(rollout, rooms, now - self._rollout_since, self.is_hurried)

    def versions(self) -> dict[str, str]:
        """Of every box in the venue, by its id."""
        return {HUB: running_version()} | {room.id: room.report.version for room in self._rooms.all()}

    def _load(self) -> None:
        if not self._has_loaded:
            self.rollout, self._has_loaded = self._file.load(), True
            self._news.announce()

    def _keep(self, rollout: Rollout) -> None:
        self._file.save(rollout)
        self.rollout = rollout
        self._news.announce()

    def _order_for(self, room: KnownRoom) -> Order | None:
        rollout = self.rollout
        return plan.order_for_room(rollout, self._member(room), self.is_hurried) if rollout.id else None

    def _member(self, room: KnownRoom) -> Member:
        report, is_silent = room.report, self._rooms.is_silent(room)
        has_just_called = not is_silent and self._rooms.seconds_since_contact(room) < JUST_NOW
        return Member(room.id, report.name, report.version, PROGRESS.read(report.parts), is_silent, has_just_called)
