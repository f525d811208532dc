"""Labels to and from a spreadsheet's CSV."""

import csv
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NoReturn, TextIO

from banwu.box.decisions.songs import Change, Decided, decide
from banwu.box.decisions.store import Store
from banwu.box.labelling import changes_for, decided_for_file, label_song
from banwu.box.songs.label_lookup import PlayersSongs, SongOnHub
from banwu.box.songs.locator import Ambiguous
from banwu.box.songs.sheet_songs import ListedSong, SheetSongs
from banwu.box.songs.song_file import SongFile
from banwu.chinese import simplified
from banwu.errors import BanwuError, FileError
from banwu.music.karaoke.sidecars import SONG_SUFFIXES
from banwu.music.label_words import read_changes, write_labels
from banwu.music.labels import Labels
from banwu.spreadsheet import Row, read_rows
from banwu.text import letters

FIELDS = {
    "style": "genre 风格 風格 曲风 曲風",
    "tempo": "bpm speed 速度",
    "meter": "metre timesignature 拍号 拍號 拍子",
    "downbeat": "强拍 強拍 重拍",
    "sections": "section 段落",
}
COLUMNS = {
    "song": "path file filename songpath songfile 歌曲 文件 文件名 路径 路徑 檔案",
    "number": "songno songnumber code 编号 編號 歌号 歌號 歌曲编号 歌曲編號 点歌号 點歌號",
    "title": "songname 歌名 歌曲名 歌曲名称 歌曲名稱",
    **FIELDS,
    "songid": "",
    "recordingid": "",
}
# Bytes of songs that one import reads whole to learn their recordings. The box learns the rest in the background.
READING_BUDGET = 2 << 30


def import_labels(
    sheet: Path, store: Store, library: Path | None = None, settings: Path | None = None
) -> tuple[int, list[str]]:
    """Store the rows that are right. Return how many songs they label, and what is wrong with each other row.

    A relative path is looked for in `library`, or else beside the sheet, in the working folder and among the box's
    songs. The `settings` file, by default the box's own, has the player's numbers and prefixes.
    """
    rows = _read(sheet)
    problems = {row.line: f"line {row.line} {row.fault}" for row in rows if row.fault}
    rows = [row for row in rows if _written(row)]
    listed = {row.line: known for row in rows if (known := _listed_song(row.cells))}
    files = SheetSongs([library] if library else [sheet.parent, Path()], library, store.state, listed.values())
    players = PlayersSongs(store.state, settings, library)
    changes, labelled, budget = _Changes(), set(), READING_BUDGET
    for row in rows:
        try:
            if row.line in listed:
                backed_up = listed[row.line]
                song = files.find(backed_up) or players.with_id(backed_up.id)
                if not song:
                    _keep_waiting(backed_up, _written(row), changes)
            else:
                song = _typed_song(row.cells, files, players, has_library=bool(library))
            if isinstance(song, SongOnHub):
                changes.add(song.id, song.changes_for(_written(row)), song.facts())
                labelled.add(song.id)
                continue
            changes.add(song.id, changes_for(song, _written(row)), song.name_fact())
            labelled.add(song.id)
            budget -= song.path.stat().st_size
            if budget > 0:
                changes.add(song.id, {}, song.recording_facts())
        except (BanwuError, OSError) as error:
            problems[row.line] = f"line {row.line}: {error}"
    if changes.by_song:
        decide(store, *(Change(song, values) for song, values in changes.by_song.items()))
    return len(labelled), [f"{sheet}: {problems[line]}" for line in sorted(problems)]


def named_song(name: Path, state: Path, settings: Path | None = None) -> SongFile | SongOnHub:
    """The file of that name. Where there is none, the song that a row of a sheet would mean by it."""
    if os.path.lexists(name):
        return SongFile(name)
    files, players = SheetSongs([Path()], None, state, []), PlayersSongs(state, settings, None)
    try:
        return _typed_song({"song": str(name)}, files, players, has_library=False)
    except BanwuError as error:
        if isinstance(error, Ambiguous) or str(name).isdecimal():
            raise
        return SongFile(name)  # it is most likely a mistyped file, and reading it says so


def label_named(song: SongFile | SongOnHub, written: Mapping[str, str], state: Path) -> Labels:
    """Store what a person wrote about the song, and return its labels."""
    if isinstance(song, SongFile):
        return label_song(song.path, written, state)
    return decide(Store(state), Change(song.id, song.changes_for(written) | song.facts()))[0].labels


def decided_for_named(song: SongFile | SongOnHub, store: Store) -> Decided:
    return decided_for_file(song, store) if isinstance(song, SongFile) else song.decided(store)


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


def _read(sheet: Path) -> list[Row]:
    # A sheet that names its songs by path may have any number of columns with such headings.
    rows = read_rows(sheet, COLUMNS, required=set(), repeatable={"number", "title"})
    columns = {column for row in rows for column in row.cells}
    if columns and not columns & {"song", "number"}:
        raise FileError(sheet, "has no header row with a column `song` or `number`")
    if columns and not columns & FIELDS.keys():
        raise FileError(sheet, f"has no column of labels ({', '.join(FIELDS)})")
    return rows


def _typed_song(
    cells: Mapping[str, str], files: SheetSongs, players: PlayersSongs, has_library: bool
) -> SongFile | SongOnHub:
    """A path comes before a number."""
    name, number = cells.get("song", ""), cells.get("number", "")
    if number and not name:
        return _numbered(number, cells.get("title", ""), players)
    file = files.at(name)
    if os.path.exists(file.path):  # noqa: PTH110 (Path's raises on a name that is too long)
        return file
    has_suffix = Path(name).suffix.lower() in SONG_SUFFIXES
    if number and not has_suffix:
        return _numbered(number, name, players)
    if has_suffix or re.search(r"[/\\]", name):
        stays_in_library = has_library and not re.match(r"[/\\]|\w+:", name)
        return file if stays_in_library or not players.knows_songs else players.at(name)
    return _numbered(name, cells.get("title", ""), players) if re.search(r"\d", name) else file


def _numbered(number: str, title: str, players: PlayersSongs) -> SongFile | SongOnHub:
    """A column headed 编号 may only count the rows, so a title beside the number must be that song's."""
    song, listed_title = players.numbered(number)
    if title and simplified(letters(title)) != simplified(letters(listed_title)):
        raise BanwuError(f"number {number} is {listed_title!r}, and not {title!r}: correct one, or leave the title out")
    return song


def _keep_waiting(song: ListedSong, written: Mapping[str, str], changes: _Changes) -> NoReturn:
    """Where no file is the song of a backup's row, its labels are kept for the day that it returns."""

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
