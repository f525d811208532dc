"""Asking root to install a release, and learning what came of it.

The request is one line in the state folder, which systemd watches. Root answers in its own folder, with a line for
each stage. One release writes these lines and another reads them, so their columns never change their meaning.
"""

import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from banwu.box.software.held import FOLDER, held_release
from banwu.box.software.refusal import SoftwareRefusal
from banwu.box.software.release import VERSION
from banwu.box.software.system import running_version, upgrade_folder, version_order
from banwu.files import locked, make_folder, replacing, stamp_of
from banwu.messages import Message, wordings

REQUEST = "request"
JOURNAL = "attempts"
POWER_CUT = "software_interrupted"
MOST_INTERRUPTIONS = 2  # a release that is cut off this often may itself be what stops the machine

Unfinished = Literal["asked", "preparing", "installing", "checking", "returning"]
# After `refused` nothing has changed, and after `returned` the release before runs again. After `stuck` the way back
# has failed too, and a technician must look.
Stage = Literal[Unfinished, "installed", "refused", "returned", "stuck"]


class Attempt(Struct, frozen=True, array_like=True):
    id: str
    version: str  # that was asked for
    before: str  # the version that ran then
    stage: Stage
    time: int = 0  # when it reached this stage, by the box's clock
    code: str = ""  # why it has failed, as a code of `messages/software.toml`
    detail: str = ""

    @property
    def finished(self) -> bool:
        return self.stage not in get_args(Unfinished)

    @property
    def cause(self) -> Message | None:
        return cause_of(self.code, self.detail) if self.code else None


def cause_of(code: str, detail: str) -> Message:
    """The code may come from another box or another release, and so be unknown here."""
    if code in wordings("software"):
        return Message(code, detail=detail)
    return Message("detail", text=f"{code} {detail}")


def can_install() -> bool:
    """Only the Debian package has the unit that installs releases."""
    return upgrade_folder().is_dir()


def attempts(state: Path) -> list[Attempt]:
    """The latest stage of each recent attempt, oldest first."""
    asked = _request(state)  # it is read first, because root notes a request before it deletes it
    by_id = {attempt.id: attempt for attempt in _journal()}
    if asked:
        by_id.setdefault(asked.id, asked)
    return list(by_id.values())


def last_attempt(state: Path) -> Attempt | None:
    return next(reversed(attempts(state)), None)


def has_failed(state: Path, version: str) -> bool:
    """Whether the box went back from this version since it last installed it. One power cut is no failure."""
    interruptions = 0
    for attempt in reversed(attempts(state)):
        if attempt.version != version or attempt.stage not in ("installed", "returned", "stuck"):
            continue
        if attempt.stage == "installed":
            return False
        interruptions += 1
        if attempt.code != POWER_CUT or interruptions >= MOST_INTERRUPTIONS:
            return True
    return False


def ask_install(state: Path, version: str, *, backwards: bool = False, again: bool = False) -> Attempt:
    """Ask for a held release to be installed now. It returns at once, and the box stops and starts soon afterwards.

    An older version needs `backwards`, and one that has failed here needs `again`: each is a person's decision.
    """
    if not can_install():
        raise SoftwareRefusal(Message("software_not_packaged"))
    make_folder(state / FOLDER)
    with locked(state / FOLDER):
        last = last_attempt(state)
        if last and not last.finished:
            raise SoftwareRefusal(Message("software_busy", detail=last.version))
        check_direction(version, backwards)
        if has_failed(state, version) and not again:
            raise SoftwareRefusal(Message("software_failed_before", detail=version))
        held = held_release(state, version)
        if not held:
            raise SoftwareRefusal(Message("software_not_held", detail=version))
        attempt = Attempt(secrets.token_hex(8), version, running_version(), "asked")
        with replacing(state / FOLDER / REQUEST) as scratch:
            scratch.write_text(f"{attempt.id} {version} {'backwards' if backwards else 'forwards'}\n")
    return attempt


def check_direction(version: str, backwards: bool) -> None:
    if version_order(version) == version_order(running_version()):
        raise SoftwareRefusal(Message("software_already", detail=version))
    if version_order(version) < version_order(running_version()) and not backwards:
        raise SoftwareRefusal(Message("software_older", detail=running_version()))


def _request(state: Path) -> Attempt | None:
    path = state / FOLDER / REQUEST
    stamp = stamp_of(path)
    with suppress(OSError, ValueError):
        asked = re.match(rf"([0-9a-f]+) ({VERSION}) ", path.read_text())
        if asked and stamp:
            return Attempt(asked[1], asked[2], running_version(), "asked", stamp.modified // 10**9)
    return None


def _journal() -> list[Attempt]:
    stages = []
    with suppress(OSError):
        for line in (upgrade_folder() / JOURNAL).read_text("utf-8", "replace").split("\n"):
            with suppress(msgspec.ValidationError):
                stages.append(msgspec.convert(line.split("\t"), Attempt, strict=False))
    return stages
