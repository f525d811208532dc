"""How a rollout stands, as the console, the commands and the metrics tell it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from banwu.box.problems import Problem, problem_of
from banwu.box.rollout.messages import DONE, FAILED, INSTALLING, LEFT, UNABLE, Order, Progress, Reason
from banwu.box.rollout.plan import (
    FIRST_FAILED,
    FIRST_SILENT,
    HUB,
    TRIAL_SECONDS,
    Member,
    Rollout,
    is_outstanding,
)
from banwu.box.software.system import version_order

SILENT = "silent"  # the stage of a room that is off, and catches up when it is back
PENDING = "pending"  # of one that has yet to answer

State = Literal["first", "rest", "finished", "failed", "stopped"]


class BoxReport(Struct, frozen=True):
    id: str
    name: str
    version: str
    stage: str
    is_hub: bool
    goes_first: bool
    reason: Reason | None


class RolloutSummary(Struct, frozen=True):
    version: str
    state: State
    going_back: bool
    hurried: bool
    outstanding: int  # boxes
    stages: dict[str, int]  # how many boxes are at each


class RolloutReport(RolloutSummary, frozen=True):
    boxes: list[BoxReport]  # the one that goes first, then those in trouble, then the rest
    problem: Problem | None  # why it has stopped by itself

    def summary(self) -> RolloutSummary:
        return RolloutSummary(self.version, self.state, self.going_back, self.hurried, self.outstanding, self.stages)


class ReleaseChoice(Struct, frozen=True):
    version: str
    behind: int  # boxes that run an earlier version
    ahead: int  # and a later one


class UpgradeReport(Struct, frozen=True):
    is_room: bool  # its hub starts its rollouts, and it lists only itself
    idle_seconds: int  # of this box
    puts_off_install: bool  # the room has been used, or the rollout stopped, since the box asked for the install
    releases: list[ReleaseChoice]  # that this box holds, newest first
    rollout: RolloutReport | None


def release_choices(held: Iterable[str], running: Sequence[str]) -> list[ReleaseChoice]:
    orders = [version_order(version) for version in running]
    return [
        ReleaseChoice(
            version,
            behind=sum(order < version_order(version) for order in orders),
            ahead=sum(order > version_order(version) for order in orders),
        )
        for version in dict.fromkeys(held)
    ]


def rollout_report(rollout: Rollout, boxes: Sequence[Member], hurried: bool) -> RolloutReport:
    outstanding = [box for box in boxes if is_outstanding(rollout, box)]
    reports = sorted((_box_report(rollout, box) for box in boxes), key=_listing_order)
    state = _state(rollout, outstanding)
    return RolloutReport(
        version=rollout.version,
        state=state,
        going_back=bool(rollout.back_from),
        hurried=hurried and state in ("first", "rest"),
        outstanding=len(outstanding),
        stages=dict(Counter(box.stage for box in reports)),
        boxes=reports,
        problem=halt_problem(rollout),
    )


def halt_problem(rollout: Rollout) -> Problem | None:
    halt, version = rollout.halt, rollout.version
    if halt and halt.why == FIRST_SILENT:
        return problem_of("rollout_first_silent", version=version, room=halt.room, minutes=TRIAL_SECONDS // 60)
    if halt and halt.why == FIRST_FAILED:
        what, fix = halt.reason.what, halt.reason.fix
        return problem_of(
            "rollout_first_failed",
            version=version,
            room=halt.room,
            why_zh=what.zh,
            why_en=what.en,
            cure_zh=fix.zh,
            cure_en=fix.en,
        )
    return None


def unable_problem(order: Order, progress: Progress) -> Problem | None:
    """An install that has failed is a problem of the box's software, whoever asked for it."""
    if order.stopped or progress.stage != UNABLE or not progress.reason:
        return None
    what, fix = progress.reason.what, progress.reason.fix
    return problem_of(
        "upgrade_unable",
        version=order.version,
        why_zh=what.zh,
        why_en=what.en,
        cure_zh=fix.zh,
        cure_en=fix.en,
    )


def _state(rollout: Rollout, outstanding: Sequence[Member]) -> State:
    if not outstanding:
        return "finished"
    if rollout.halt:
        return "stopped"
    if all(box.stage_in(rollout) == FAILED for box in outstanding):
        return "failed"
    awaits_first_room = not rollout.proven and any(box.id != HUB for box in outstanding)
    return "first" if awaits_first_room else "rest"


def _box_report(rollout: Rollout, box: Member) -> BoxReport:
    stage = box.stage_in(rollout)
    reason = box.progress.reason if box.progress and stage in (FAILED, UNABLE) else None
    if not is_outstanding(rollout, box):
        stage = DONE if box.version == rollout.version else LEFT
    elif rollout.halt and stage not in (INSTALLING, FAILED, UNABLE):
        stage = LEFT
    elif box.is_silent and stage not in (INSTALLING, FAILED, UNABLE):
        stage = SILENT
    goes_first = rollout.trial is not None and rollout.trial.room == box.id
    return BoxReport(box.id, box.name, box.version, stage or PENDING, box.id == HUB, goes_first, reason)


def _listing_order(box: BoxReport) -> tuple[object, ...]:
    return not box.goes_first, box.stage not in (FAILED, UNABLE), box.stage in (DONE, LEFT), box.is_hub, box.name
