"""A box's software, as lines for a technician and as problems for an operator."""

import time
from collections.abc import Iterator
from pathlib import Path

from banwu.box.problems import Problem, problem_of
from banwu.box.software.attempts import Attempt, Stage, last_attempt
from banwu.box.software.held import held_releases
from banwu.box.software.keys import trusted_keys
from banwu.box.software.system import own_architecture, running_version

MENTION_SECONDS = 86400  # for which a box that has gone back says so
STAGES: dict[Stage, str] = {
    "asked": "{version} has been asked for",
    "preparing": "{version} is being checked",
    "installing": "{version} is being installed",
    "checking": "{version} is in its health check",
    "returning": "{version} has failed, and the box is going back to {before}",
    "installed": "{version} is installed and healthy",
    "refused": "{version} was not installed",
    "returned": "{version} has failed, and the box is back on {before}",
    "stuck": "{version} has failed, and so has the way back to {before}",
}


def summary_lines(state: Path) -> Iterator[str]:
    keys = ", ".join(f"{key.name} ({key.id})" for key in trusted_keys())
    releases = ", ".join(f"{each.version} for {each.architecture}" for each in held_releases(state))
    yield f"Running   {running_version()} on {own_architecture()}"
    yield f"Keys      {keys or 'none is trusted for software'}"
    yield f"Releases  {releases or 'none'}"
    attempt = last_attempt(state)
    if attempt:
        first, *rest = attempt_lines(attempt)
        yield f"Upgrade   {first}"
        yield from (f"{'':10}{line}" for line in rest)


def attempt_lines(attempt: Attempt) -> Iterator[str]:
    yield STAGES[attempt.stage].format(version=attempt.version, before=attempt.before)
    if attempt.cause and attempt.finished:
        yield str(attempt.cause)
        if attempt.cause.fix("en"):
            yield f"→ {attempt.cause.fix('en')}"


def upgrade_problems(state: Path) -> Iterator[Problem]:
    attempt = last_attempt(state)
    if not attempt or attempt.before != running_version():
        return
    is_recent = abs(time.time() - attempt.time) < MENTION_SECONDS
    if attempt.stage in ("returned", "stuck") and is_recent:
        yield problem_of("upgrade_failed", attempt.cause, version=attempt.version)
