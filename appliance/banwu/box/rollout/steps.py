"""One box's decisions in a rollout, as a pure function: whether to fetch, to wait, to install, or to stay as it is."""

from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from banwu.box.rollout.messages import (
    DONE,
    FAILED,
    FETCHING,
    INSTALLING,
    LEFT,
    READY,
    UNABLE,
    WAITING,
    Order,
    Progress,
    Reason,
    reason_of,
)
from banwu.box.software.attempts import POWER_CUT, Attempt
from banwu.box.software.system import version_order

IDLE_SECONDS = 15 * 60
HURRIED_IDLE_SECONDS = 20  # longer than a player's gap between two songs of its queue
PUT_OFF = "software_put_off"  # the code of a refusal that is no obstacle, since the box need only wait again


class Memory(Struct, frozen=True, kw_only=True):
    """What a box stores of the latest rollout, before it acts or reports."""

    rollout: str = ""
    settled_attempt: str = ""  # the id of an attempt at this version that no longer counts
    declined: int = 0
    has_arrived: bool = False  # so that the rollout does not undo what a technician installs afterwards


@dataclass(frozen=True)
class Situation:
    version: str  # that runs
    architecture: str
    idle_seconds: float
    holds_release: bool
    is_installing: bool  # any version, at anybody's request
    attempt: Attempt | None  # the latest at the order's version
    is_given_up: bool  # the release has failed here, which one power cut does not show
    obstacle: Reason | None  # what stopped its last try, until it is time for the next


@dataclass(frozen=True)
class Step:
    memory: Memory
    progress: Progress
    fetch: bool = False
    install: bool = False
    refusal: Reason | None = None  # root has refused the release, so the next try is to wait


def is_due(version: str, target: str, back_from: str) -> bool:
    """Whether a box that runs `version` is to install `target`."""
    if version_order(target) < version_order(version):
        return version == back_from
    return version_order(target) > version_order(version)


def idle_seconds_needed(order: Order) -> int:
    return HURRIED_IDLE_SECONDS if order.hurried else IDLE_SECONDS


def next_step(order: Order, memory: Memory, box: Situation) -> Step:
    if memory.rollout != order.rollout:
        memory = Memory(rollout=order.rollout, settled_attempt=box.attempt.id if box.attempt else "")
    attempt = box.attempt if box.attempt and box.attempt.id != memory.settled_attempt else None
    cause = reason_of(attempt.cause) if attempt and attempt.cause else Reason()

    if box.is_installing:
        return _step(memory, box, INSTALLING)
    if attempt and _is_failure(attempt, order, box):
        return _step(memory, box, FAILED, cause)
    if version_order(box.version) == version_order(order.version):
        return _step(replace(memory, has_arrived=True), box, DONE)

    refusal = cause if attempt and attempt.stage == "refused" and attempt.code != PUT_OFF else None
    if attempt:
        has_arrived = memory.has_arrived or attempt.stage == "installed"
        memory = replace(memory, settled_attempt=attempt.id, has_arrived=has_arrived)
    obstacle = refusal or box.obstacle
    stage = _stage_before_install(order, memory, box, obstacle)
    is_declined_trial = 0 < order.trial <= memory.declined
    if stage == READY and order.may_install and not is_declined_trial:
        return Step(memory, _progress(memory, box, INSTALLING), install=True)
    memory = replace(memory, declined=max(memory.declined, order.trial))
    progress = _progress(memory, box, stage, obstacle if stage == UNABLE else None)
    return Step(memory, progress, fetch=stage == FETCHING and not order.stopped, refusal=refusal)


def _is_failure(attempt: Attempt, order: Order, box: Situation) -> bool:
    """A box tries again after one power cut, unless it went first: the release itself may have stopped the machine."""
    if attempt.stage == "returned" and attempt.code == POWER_CUT:
        return bool(order.trial) or box.is_given_up
    return attempt.stage in ("returned", "stuck")


def _stage_before_install(order: Order, memory: Memory, box: Situation, obstacle: Reason | None) -> str:
    if memory.has_arrived or not is_due(box.version, order.version, order.back_from):
        return LEFT
    if obstacle:
        return UNABLE
    if not box.holds_release:
        return FETCHING
    return READY if box.idle_seconds >= idle_seconds_needed(order) else WAITING


def _step(memory: Memory, box: Situation, stage: str, reason: Reason | None = None) -> Step:
    return Step(memory, _progress(memory, box, stage, reason))


def _progress(memory: Memory, box: Situation, stage: str, reason: Reason | None = None) -> Progress:
    return Progress(
        rollout=memory.rollout, stage=stage, architecture=box.architecture, declined=memory.declined, reason=reason
    )
