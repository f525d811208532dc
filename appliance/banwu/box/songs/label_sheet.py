"""Labels to and from a spreadsheet's CSV."""

import csv
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TextIO

from banwu.box.decisions.songs import Change, Decided, decide
from banwu.box.decisions.store import Store
from banwu.box.labelling import changes_for
from banwu.box.songs.sheet_songs import ListedSong, SheetSongs
from banwu.box.songs.song_file import SongFile
from banwu.errors import BanwuError, FileError
from banwu.music.label_words import read_changes, write_labels
from banwu.music.labels import Labels
from banwu.spreadsheet import Row, read_rows

FIELDS = {
    "style": "genre 风格 風格 曲风 曲風",
    "tempo": "bpm speed 速度",
    "meter": "metre timesignature 拍号 拍號 拍子",
    "downbeat": "强拍 強拍 重拍",
    "sections": "section 段落",
}
COLUMNS = {
    "song": "path file filename songpath songfile 歌曲 文件 文件名 路径 路徑 檔案",
    **FIELDS,
    "songid": "",
    "recordingid": "",
}
# Bytes of songs that one import reads whole to learn their recordings. The box learns the rest in the background.
READING_BUDGET = 2 << 30


def import_labels(sheet: Path, store: Store, library: Path | None = None) -> tuple[int, list[str]]:
    """Store the rows that are right. Return how many songs they label, and what is wrong with each other row.

    A relative path is looked for in `library`, or else beside the sheet and then in the working folder.
    """
    rows = read_rows(sheet, COLUMNS, required={"song"})
    if any(row.cells for row in rows) and not any(FIELDS.keys() & row.cells.keys() for row in rows):
        raise FileError(sheet, f"has no column of labels ({', '.join(FIELDS)})")
    problems = {row.line: f"line {row.line} {row.fault}" for row in rows if row.fault}
    rows = [row for row in rows if _written(row)]
    listed = {row.line: song for row in rows if (song := _listed_song(row.cells))}
    songs = SheetSongs([library] if library else [sheet.parent, Path()], library, store.state, listed.values())
    changes, labelled, budget = _Changes(), set(), READING_BUDGET
    for row in rows:
        try:
            if row.line in listed:
                file = _restore(listed[row.line], _written(row), songs, changes)
            else:
                file = songs.at(row.cells.get("song", ""))
            facts = file.name_fact()
            changes.add(file.id, changes_for(file, _written(row)), facts)
            labelled.add(file.id)
            budget -= file.path.stat().st_size
            if budget > 0:
                changes.add(file.id, {}, file.recording_facts())
        except (BanwuError, OSError) as error:
            problems[row.line] = f"line {row.line}: {error}"
    if changes.by_song:
        decide(store, *(Change(song, values) for song, values in changes.by_song.items()))
    return len(labelled), [f"{sheet}: {problems[line]}" for line in sorted(problems)]


def export_labels(songs: Iterable[Decided], file: TextIO) -> None:
    """CSV that `import_labels` reads back, even after the songs have been renamed or retagged."""
    writer = csv.DictWriter(file, ["song", *write_labels(Labels()), "song_id", "recording_id"], lineterminator="\n")
    writer.writeheader()
    for song in songs:
        # A spreadsheet would run a name that starts like a formula, and round an id that looks like a number.
        name = f"./{song.name}" if song.name.startswith(("=", "+", "-", "@", "\t", "\r")) else song.name
        recording = f"id-{song.recording}-{round((song.seconds or 0) * 1000)}ms" if song.recording else ""
        writer.writerow(
            {"song": name, **write_labels(song.labels), "song_id": f"id-{song.id}", "recording_id": recording}
        )


class _Changes:
    def __init__(self) -> None:
        self.by_song: dict[str, dict[str, Any]] = {}

    def add(self, song: str, labels: Mapping[str, Any], facts: Mapping[str, Any]) -> None:
        earlier = self.by_song.get(song, {})
        if clash := [field for field in labels if earlier.get(field, labels[field]) != labels[field]]:
            raise BanwuError(f"an earlier row gives the same song another {clash[0]}")
        self.by_song[song] = {**earlier, **labels, **facts}


def _restore(song: ListedSong, written: Mapping[str, str], songs: SheetSongs, changes: _Changes) -> SongFile:
    """The file that a backup's row is about. Where there is none, its labels are kept for the day that it returns."""
    if file := songs.find(song):
        return file

    def no_tempo() -> float:
        raise BanwuError(f"{song.name} was not found, so give its tempo in beats a minute")

    facts = {"name": song.name} | ({"recording": song.recording, "seconds": song.seconds} if song.recording else {})
    changes.add(song.id, read_changes(written, no_tempo), facts)
    raise BanwuError(
        f"{song.name}: no file is that song, so its labels wait for one. "
        "To give them to another file, put its path in this row and empty the row's song_id"
    )


def _written(row: Row) -> dict[str, str]:
    return {field: row.cells[field] for field in FIELDS if row.cells.get(field)}


def _listed_song(cells: Mapping[str, str]) -> ListedSong | None:
    """None for a row that a person typed, which names its song by its path alone."""
    id = re.fullmatch(r"id-([0-9a-f]{32})", cells.get("songid", "").lower())
    if not id:
        return None
    name = cells.get("song", "")[:4096]
    recording = re.fullmatch(r"id-([0-9a-f]{32})-(\d{1,9})ms", cells.get("recordingid", "").lower())
    if not recording:
        return ListedSong(name, id[1])
    return ListedSong(name, id[1], recording[1], int(recording[2]) / 1000 or None)
