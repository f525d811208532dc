"""The answers' `never_dance` lines. A reference recording is copied onto the box, since its USB stick goes away."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from banwu.box.ear.barred.entries import entries_without_recording, entry_problems
from banwu.box.state.config import Config
from banwu.box.system.provisioning.answers import Answers
from banwu.box.system.provisioning.copies import lacking_copies
from banwu.box.system.provisioning.locations import Beside
from banwu.box.system.provisioning.machine import Machine
from banwu.errors import FileError

FOLDER = "references"  # in the state folder


@dataclass(frozen=True)
class Barring:
    entries: list[str]  # that the setting lacks
    copies: dict[Path, Path]  # for each file that the box lacks, where it comes from


def work_out_barring(answers: Answers, machine: Machine, in_force: tuple[str, ...]) -> Barring:
    """Entries are only ever added, so that running set-up again undoes nothing that an operator has barred."""
    beside = [entry.path for entry in answers.never_dance if isinstance(entry, Beside)]
    recordings = {machine.state / FOLDER / recording.name: recording for recording in beside}
    entries = [*(entry for entry in answers.never_dance if isinstance(entry, str)), *map(str, recordings)]
    return Barring(
        entries=[entry for entry in entries if entry not in in_force],
        copies=lacking_copies(recordings),
    )


def barring_warnings(barring: Barring, entries: Sequence[str], config: Config, state: Path) -> list[str]:
    """For a box that listens. Song folders that it has not scanned yet may still hold a recording."""
    if not config.player.listen:
        return []
    try:
        lacking = entries_without_recording(state, config.folders, entries, coming=list(map(str, barring.copies)))
    except FileError as error:
        return [f"never_dance could not be checked: {error}"]
    return [f"{problem.what}. {problem.fix}" for problem in entry_problems(lacking, config.player)]
