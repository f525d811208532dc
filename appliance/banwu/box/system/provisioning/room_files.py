"""Writing each room's answers file, into a folder that also gets every file that those name."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from banwu.box.system.provisioning.answers import value_of
from banwu.box.system.provisioning.copies import lacking_copies, make_copies
from banwu.box.system.provisioning.locations import Beside, file_beside, half_width
from banwu.box.system.provisioning.names import chinese_name
from banwu.box.system.provisioning.room_sheet import Room
from banwu.box.system.provisioning.written import Written, WrongAnswer, is_quoted
from banwu.errors import FileError, unwritable
from banwu.files import replacing
from banwu.library.signed.keys import PublicKey
from banwu.messages import Message

HEADING = "# Made by `banwu setup --out`. Change the spreadsheet, and not this file. 本文件由表格生成，请修改表格。\n"
FILE_NAME = "room-{}.txt"  # with this start no name is hidden, an option, or one of Windows' devices
LONGEST_STEM = 60  # characters, which fit in a file name's 255 bytes


@dataclass(frozen=True, repr=False)
class RoomFiles:
    texts: dict[str, str]  # by file name
    sources: dict[str, Path]  # of the files that they name, likewise
    wrong: list[WrongAnswer]


def file_name(room: str) -> str:
    """It is safe on Linux, on Windows and on a FAT stick, and needs no quotes in a shell."""
    stem = re.sub(r"\W+", "-", half_width(room)).strip("-")
    return FILE_NAME.format(stem[:LONGEST_STEM])


def room_files(rooms: Sequence[Room]) -> RoomFiles:
    files = RoomFiles({}, {}, [])
    rows: dict[str, int] = {}  # by file name. Sticks and Windows take no notice of capitals
    spellings: dict[str, Path] = {}  # likewise
    for room in rooms:
        name, place = file_name(room.answers.room or ""), room.answers.places["room"]
        first = rows.setdefault(name.casefold(), place.row)
        if first != place.row:
            files.wrong.append(place.refusal(Message("sheet_file_name_twice", row=first, file=name)))
        lines = []
        for each in room.written:
            source = _source(each)
            if source:
                files.sources[source.name] = source
                if spellings.setdefault(source.name.casefold(), source) != source:
                    files.wrong.append(each.place.refusal(Message("answer_file_name_twice")))
            lines.append(_line(each, source.name if source else each.text))
        files.texts[name] = HEADING + "".join(lines)
    return files


def write_room_files(files: RoomFiles, folder: Path) -> list[Path]:
    """Return the files of an earlier run that belong to no room any more. They are left as they are."""
    for name in files.texts:
        if os.path.lexists(folder / name) and not _is_made_from_a_sheet(folder / name):
            raise FileError(folder / name, "was not made from a spreadsheet, so it is not replaced: move it away")
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error
    make_copies(lacking_copies({folder / name: source for name, source in files.sources.items()}))
    for name, text in files.texts.items():
        with replacing(folder / name) as scratch:
            scratch.chmod(0o600)
            scratch.write_text(text, "utf-8")
    others = (path for path in sorted(folder.glob(FILE_NAME.format("*"))) if path.name not in files.texts)
    return [path for path in others if _is_made_from_a_sheet(path)]


def _source(written: Written) -> Path | None:
    """The file that an answer names, if that has to travel with it."""
    if not isinstance(value_of(written), Beside | PublicKey):
        return None
    return Path(os.path.normpath(file_beside(written.place.path.parent, written.text)))


def _line(written: Written, text: str) -> str:
    name = chinese_name(written.name) if written.place.in_chinese else written.name
    needs_quotes = text != text.strip() or is_quoted(text) or re.search("[#＃]", text)
    return f'{name} = "{text}"\n' if needs_quotes else f"{name} = {text}".rstrip() + "\n"


def _is_made_from_a_sheet(path: Path) -> bool:
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.readline(len(HEADING)) == HEADING
    except OSError:
        return False
