"""Checking answers away from their box, on a machine that has none of its folders, devices or packages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from banwu.box.state.config import parse
from banwu.box.system.provisioning.answers import Answers, read_answers
from banwu.box.system.provisioning.changes import check_folders, packages_needed
from banwu.box.system.provisioning.edits import edits_for
from banwu.box.system.provisioning.locations import Beside
from banwu.box.system.provisioning.machine import Machine
from banwu.box.system.provisioning.room_files import RoomFiles, room_files
from banwu.box.system.provisioning.room_sheet import is_sheet, read_rooms
from banwu.box.system.provisioning.song_list import check_song_list
from banwu.box.system.provisioning.values import as_word
from banwu.errors import BanwuError, FileError, message_of
from banwu.messages import Message
from banwu.music.karaoke.sidecars import SONG_SUFFIXES

# No path under it is a link, as this machine's /tmp or /srv may be.
ABSENT_BOX = Machine(Path("/nonexistent"))


@dataclass(repr=False)
class Findings:
    boxes: list[Answers] = field(default_factory=list)
    wrong: list[FileError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    files: RoomFiles | None = None  # of the last spreadsheet

    @property
    def unchecked(self) -> list[str]:
        """What only the boxes can tell."""
        lines = dict.fromkeys(line for answers in self.boxes for line in _unchecked(answers))
        return [*lines, "what would change, which `sudo banwu setup --check` shows on the box"]


def check_anywhere(paths: Sequence[Path]) -> Findings:
    """Each spreadsheet is one venue. So are the answers files of one folder."""
    findings = Findings()
    venues: dict[Path, list[Answers]] = {}
    for path in dict.fromkeys(paths):
        try:
            if is_sheet(path):
                venues[path] = _rooms_of(path, findings)
            else:
                venues.setdefault(path.parent, []).append(read_answers(path))
        except FileError as error:
            findings.wrong.append(error)
    for boxes in venues.values():
        findings.boxes += boxes
        findings.wrong += _duplicates(boxes)
    for answers in findings.boxes:
        try:
            findings.warnings += _check_box(answers)
        except FileError as error:
            findings.wrong.append(error)
    # A mistake in the shared row is met once for each room.
    findings.wrong = list({str(error): error for error in findings.wrong}.values())
    findings.warnings = list(dict.fromkeys(findings.warnings))
    return findings


def _rooms_of(sheet: Path, findings: Findings) -> list[Answers]:
    rooms, wrong = read_rooms(sheet)
    with_own_names = {as_word(room.answers.room or ""): room for room in rooms}  # `_duplicates` tells of the others
    findings.files = room_files(list(with_own_names.values()))
    findings.wrong += [*wrong, *findings.files.wrong]
    return [room.answers for room in rooms]


def _duplicates(boxes: Sequence[Answers]) -> Iterator[FileError]:
    firsts: dict[tuple[str, object], Answers] = {}
    for answers in boxes:
        own = {"room": as_word(answers.room or ""), "hub_token": answers.hub_token, "is_hub": answers.is_hub}
        for name, value in own.items():
            first = firsts.setdefault((name, value), answers)
            if value and first is not answers:
                place = first.places.get("room", first.places[name])
                other = f"{place.path.name}:{place.row}"
                yield answers.refusal(name, Message("answer_not_its_own", name=name, other=other))


def _check_box(answers: Answers) -> list[str]:
    """Return its warnings."""
    check_folders(answers, ABSENT_BOX)
    fresh = parse({}, Path())[1]
    try:
        config = parse(edits_for(answers, fresh, Machine()), Path())[1]
    except BanwuError as error:
        raise FileError(next(iter(answers.places.values())).path, message_of(error)) from error
    warnings = check_song_list(answers, config, _says_all_paths(answers))
    for entry in answers.never_dance:
        if isinstance(entry, str) and Path(entry).suffix.lower() in SONG_SUFFIXES and not entry.startswith("/"):
            warnings.append(f"no file {entry} lies beside the answers, so `never_dance` takes that as text")
    return warnings


def _says_all_paths(answers: Answers) -> bool:
    """A room also uses its hub's folders and prefixes."""
    return answers.songs is not None and answers.prefix is not None and not answers.hub


def _unchecked(answers: Answers) -> Iterator[str]:
    for folder in answers.folders:
        yield f"that the box can read {folder}"
    if answers.share:
        yield f"that the box can mount {answers.share.source}"
    if answers.numbers and not isinstance(answers.numbers, Beside):
        yield "the song list, which is on the box or its share"
    elif answers.numbers and not _says_all_paths(answers):
        yield "that the song list's paths lead into the song folders"
    for packages in packages_needed(answers, bool(answers.kiosk)).values():
        yield f"that the box has Debian's {', '.join(packages)}"
    if answers.listen or answers.grabber_sound or (answers.player and answers.player.by_ear):
        yield "that the sound input is plugged in"
    if answers.backdrop and answers.backdrop.kind == "grabber":
        yield "that the grabber is plugged in"
    if answers.backdrop and answers.backdrop.kind in ("mpv", "pikaraoke") and not answers.player:
        yield f"that the box's player is {answers.backdrop.kind}"
    if answers.hub:
        yield "that the hub answers"
    if answers.lights:
        yield "that the lighting nodes are there"
    if answers.key:
        yield "that the box has retired none of the keys"
