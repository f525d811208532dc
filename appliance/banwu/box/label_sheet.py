"""Labels to and from a spreadsheet's CSV."""

import csv
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TextIO

from banwu.box.label_store import Labelled, LabelStore
from banwu.box.labelling import changes_for
from banwu.box.spreadsheet import read_rows
from banwu.errors import BanwuError, FileError
from banwu.music.identity import song_id
from banwu.music.label_words import write_labels
from banwu.music.labels import Labels

FIELDS = {
    "style": "genre 风格 風格 曲风 曲風",
    "tempo": "bpm speed 速度",
    "meter": "metre timesignature 拍号 拍號 拍子",
    "downbeat": "强拍 強拍 重拍",
    "sections": "section 段落",
}
COLUMNS = {"song": "path file filename songpath songfile 歌曲 文件 文件名 路径 路徑 檔案", **FIELDS, "songid": ""}


def import_labels(sheet: Path, store: LabelStore, songs: Path | None = None) -> tuple[int, list[str]]:
    """Store the rows that are right. Return how many songs they label, and what is wrong with each other row.

    A relative path is looked for in `songs`, or else beside the sheet and then in the working folder.
    """
    rows = read_rows(sheet, COLUMNS, required={"song"})
    if rows and not any(FIELDS.keys() & cells.keys() for _, cells in rows):
        raise FileError(sheet, f"has no column of labels ({', '.join(FIELDS)})")
    updates: dict[str, tuple[str, dict[str, Any], str]] = {}
    problems = []
    for line, cells in rows:
        if not (written := {field: cells[field] for field in FIELDS if cells.get(field)}):
            continue
        try:
            path = _find(cells.get("song", ""), [songs] if songs else [sheet.parent, Path()])
            id = _identify(path, cells)
            changes, earlier = changes_for(path, written), updates[id][1] if id in updates else {}
            if clash := [field for field in changes if earlier.get(field, changes[field]) != changes[field]]:
                raise BanwuError(f"an earlier row gives the same song another {clash[0]}")
            updates[id] = (id, earlier | changes, str(path.absolute()))
        except BanwuError as error:
            problems.append(f"{sheet}: line {line}: {error}")
    if updates:
        store.update_many(list(updates.values()))
    return len(updates), problems


def export_labels(labelled: Iterable[Labelled], file: TextIO) -> None:
    """CSV that `import_labels` reads back, even after the songs have been renamed."""
    writer = csv.DictWriter(file, ["song", *write_labels(Labels()), "song_id"], lineterminator="\n")
    writer.writeheader()
    for each in labelled:
        # A spreadsheet would run a name that starts like a formula, and round an id that looks like a number.
        name = f"./{each.name}" if each.name.startswith(("=", "+", "-", "@", "\t", "\r")) else each.name
        writer.writerow({"song": name, **write_labels(each.labels), "song_id": f"id-{each.id}"})


def _find(name: str, folders: list[Path]) -> Path:
    """The path may have been written on Windows, and the disk may spell its names in GBK."""
    if not name or re.search(r"[\0\n]", name):
        raise BanwuError("names no song")
    spellings = (name.encode(), *(name.replace("\\", "/").encode(encoding) for encoding in ("utf-8", "gb18030")))
    paths = [folder / os.fsdecode(spelling) for spelling in spellings for folder in folders]
    return next(filter(os.path.exists, paths), paths[0])


def _identify(path: Path, cells: Mapping[str, str]) -> str:
    """The file's own id; where the file has gone, the one that an export wrote beside it."""
    try:
        return song_id(path)
    except FileError:
        if exported := re.fullmatch(r"id-([0-9a-f]{32})", cells.get("songid", "").lower()):
            return exported[1]
        raise
