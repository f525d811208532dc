"""The hub's decisions in a rollout, as pure functions: who goes first, when the rest follow, and when it stops.

The room that goes first is the first that is ready, so one that is off, busy or unable holds up no other. Its upgrade
is a trial, and each architecture has its own. The hub goes last, so that it steers on a release that is known to work.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from banwu.box.rollout.messages import DONE, FAILED, FETCHING, INSTALLING, LEFT, READY, WAITING, Order, Progress, Reason
from banwu.box.rollout.steps import is_due

HUB = "hub"  # its id among the rooms' ids
TRIAL_SECONDS = 30 * 60  # for the first room to come back, with time for a slow install, its check and a return
ROOMS_SECONDS = 3600  # for which a hub waits, before it goes without a first room, while none is on its way

# Why a rollout has stopped.
BY_OPERATOR, FIRST_FAILED, FIRST_SILENT = "operator", "first_failed", "first_silent"


class Trial(Struct, frozen=True):
    number: int
    room: str  # its id
    name: str
    architecture: str


class Halt(Struct, frozen=True):
    why: str
    room: str = ""  # the name of the room that went first
    reason: Reason = Reason()


class Rollout(Struct, frozen=True, kw_only=True):
    """It is stored before any room hears of it, and stays after its end, so that a room that was off catches up."""

    id: str = ""  # empty where none has ever been started
    version: str = ""
    back_from: dict[str, str] = {}  # by id, the version of each box that has been asked to go back
    trials: int = 0  # begun so far
    trial: Trial | None = None  # the one that is under way
    proven: tuple[str, ...] = ()  # architectures of which a room has come back healthy
    halt: Halt | None = None


@dataclass(frozen=True)
class Member:
    """A box, as the hub last heard of it."""

    id: str
    name: str
    version: str
    progress: Progress | None
    is_silent: bool = False
    has_just_called: bool = True

    def stage_in(self, rollout: Rollout) -> str:
        """Empty where it has said nothing of this rollout."""
        return self.progress.stage if self.progress and self.progress.rollout == rollout.id else ""


def advanced(rollout: Rollout, rooms: Sequence[Member], trial_seconds: float) -> Rollout:
    """`trial_seconds` is how long the hub has waited for the trial that is under way."""
    if rollout.trial:
        return _after_trial(rollout, rollout.trial, rooms, trial_seconds)
    return rollout if rollout.halt else _with_next_trial(rollout, rooms)


def stopped(rollout: Rollout) -> Rollout:
    """An install that has begun runs to its end, so a trial stays open until its room has answered."""
    return replace(rollout, halt=Halt(BY_OPERATOR))


def order_for_room(rollout: Rollout, room: Member, hurried: bool) -> Order:
    trial = rollout.trial.number if rollout.trial and rollout.trial.room == room.id else 0
    is_proven = room.progress is not None and room.progress.architecture in rollout.proven
    return replace(_order(rollout, room.id, bool(trial) or is_proven, hurried), trial=trial)


def order_for_hub(rollout: Rollout, rooms: Sequence[Member], waited_seconds: float, hurried: bool) -> Order:
    """`waited_seconds` is for how long the hub has been running with this rollout."""
    stages = {room.stage_in(rollout) for room in rooms if not room.is_silent}
    has_room_at_work = rollout.trial is not None or not stages.isdisjoint((FETCHING, READY, INSTALLING))
    may_yet_get_a_room = waited_seconds < ROOMS_SECONDS and any(is_outstanding(rollout, room) for room in rooms)
    awaits_first_room = not rollout.proven and (WAITING in stages or may_yet_get_a_room)
    return _order(rollout, HUB, not has_room_at_work and not awaits_first_room, hurried)


def is_outstanding(rollout: Rollout, box: Member) -> bool:
    """Whether the rollout has yet to bring this box to its version."""
    stage = box.stage_in(rollout)
    if stage:
        return stage not in (DONE, LEFT)
    # One that has just restarted on the new version may still fail its health check, so its own word is awaited.
    return not box.is_silent or is_due(box.version, rollout.version, rollout.back_from.get(box.id, ""))


def _order(rollout: Rollout, id: str, has_turn: bool, hurried: bool) -> Order:
    return Order(
        rollout=rollout.id,
        version=rollout.version,
        back_from=rollout.back_from.get(id, ""),
        may_install=has_turn and not rollout.halt,
        hurried=hurried,
        stopped=rollout.halt is not None,
    )


def _with_next_trial(rollout: Rollout, rooms: Sequence[Member]) -> Rollout:
    """A trial goes only to a room that has just called, since one that has been switched off would never answer."""
    if any(room.progress and room.progress.stage == INSTALLING and not room.is_silent for room in rooms):
        return rollout
    for room in rooms:
        is_ready = room.has_just_called and room.stage_in(rollout) == READY
        if is_ready and room.progress and room.progress.architecture not in rollout.proven:
            trial = Trial(rollout.trials + 1, room.id, room.name, room.progress.architecture)
            return replace(rollout, trials=trial.number, trial=trial)
    return rollout


def _after_trial(rollout: Rollout, trial: Trial, rooms: Sequence[Member], seconds: float) -> Rollout:
    first = next((room for room in rooms if room.id == trial.room), None)
    progress = first.progress if first and first.progress and first.stage_in(rollout) else Progress()
    ended = replace(rollout, trial=None)
    if progress.stage == FAILED:
        return replace(ended, halt=Halt(FIRST_FAILED, trial.name, progress.reason or Reason()))
    if progress.stage == DONE:
        return replace(ended, proven=(*rollout.proven, trial.architecture))
    if progress.declined >= trial.number:
        return ended
    if seconds > TRIAL_SECONDS:
        return replace(ended, halt=Halt(FIRST_SILENT, trial.name))
    return rollout
