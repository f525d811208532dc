"""Importing many capture files into one pack. One bad file does not stop the rest."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from banwu.errors import BanwuError, FileError
from banwu.file_names import readable
from banwu.files import make_folder
from banwu.importing.music import hear_music, music_beside, with_prints
from banwu.importing.report import Failure, ReportEntry, add_to_report
from banwu.importing.tags import capture_key, read_bone_map, read_sheet, read_tags, tags_in_name
from banwu.library.capture.importer import import_capture
from banwu.library.capture.request import PinRequest, Request
from banwu.library.clip_file import clip_path, keep_aside, save_clip
from banwu.motion.capture import Capture
from banwu.motion.formats.reading import READERS, read_captures
from banwu.music.identity import song_id
from banwu.music.labels import FASTEST, SLOWEST
from banwu.music.recording import recording_id

LONGEST_NAME = 150  # bytes, which leaves room for a suffix on any disk
NO_MUSIC = "none"


@dataclass
class Batch:
    """`written` has options by the sheet's column names. A sheet's row outranks them, and they a file's name."""

    pack: Path
    report: Path
    written: Mapping[str, str] = field(default_factory=dict)
    sheet: Path | None = None
    bone_map: Path | None = None
    only: str = ""  # of a file's several captures, those with this in their names

    def __post_init__(self) -> None:
        read_tags(self.written)
        self._rows, self._sheet_faults = read_sheet(self.sheet) if self.sheet else ({}, [])
        self._bones = read_bone_map(self.bone_map) if self.bone_map else {}
        self._keys: set[str] = set()
        self._names: set[str] = set()

    def run(self, paths: Iterable[Path]) -> Iterator[ReportEntry | Failure]:
        files = list(dict.fromkeys(file for path in paths for file in _capture_files(path)))
        stems = Counter(_name(file.stem).casefold() for file in files)
        make_folder(self.pack / "clips")
        make_folder(self.report)
        for fault in self._sheet_faults:
            yield Failure(str(self.sheet), fault)
        for file in files:
            shared = stems[_name(file.stem).casefold()] > 1
            yield from self._import_file(file, f"{file.absolute().parent.name}_{file.name}" if shared else file.stem)

    def unused_rows(self) -> list[int]:
        """The sheet's lines that named no capture of this run."""
        return sorted(line for key, rows in self._rows.items() if key not in self._keys for line, _ in rows)

    def _import_file(self, file: Path, stem: str) -> Iterator[ReportEntry | Failure]:
        try:
            captures = [
                capture
                for capture in read_captures(file)
                if not capture.name or self.only.casefold() in capture.name.casefold()
            ]
            if not captures:
                raise FileError(file, f"has no animation with {self.only!r} in its name")
        except FileError as error:
            self._keys.add(capture_key(file.name))
            yield Failure(str(file), error.cause)
            return
        for capture in captures:
            source = f"{file} ({capture.name})" if capture.name else str(file)
            try:
                yield self._import_capture(file, capture, self._unique(_name(f"{stem}_{capture.name}")), source)
            except BanwuError as error:
                yield Failure(source, f"cannot be imported: {error}", alone=len(captures) == 1)

    def _import_capture(self, file: Path, capture: Capture, name: str, source: str) -> ReportEntry:
        written = {column: text for column, text in self.written.items() if text} | self._row(file, capture)
        imported = import_capture(capture, name, self._request(file, capture, written))
        clip = with_prints(imported.clip, _pinned_songs(written).values())
        target = clip_path(self.pack, name)
        if target.exists():
            kept = keep_aside(target)
            imported.notes.append(f"it replaces the pack's capture of that name, which is kept as {kept.name}")
        save_clip(clip, target)
        return add_to_report(imported, name, source, self.report)

    def _request(self, file: Path, capture: Capture, written: dict[str, str]) -> Request:
        request = Request(bones=self._bones, **tags_in_name(file.stem) | read_tags(written))
        pinned = _pinned_songs(written)
        pins = [
            PinRequest(song_id(song), recording_id(song), choruses=column == "pin_chorus")
            for column, song in pinned.items()
        ]
        request = replace(request, pins=tuple(pins))
        tempo = request.tempo
        if not tempo and capture.tempo and SLOWEST <= capture.tempo <= FASTEST:
            tempo = capture.tempo
        if "music" in written:
            music = None if Path(written["music"]).name.lower() == NO_MUSIC else Path(written["music"])
        else:
            music = music_beside(file) or pinned.get("pin")
        if music:
            return replace(request, music=hear_music(music, tempo, request.meter))
        if pinned and not tempo:  # a chorus's routine is danced at its song's tempo
            song = hear_music(next(iter(pinned.values())), None, request.meter)
            bar = np.median([(m.end - m.counts[0]) / len(m.counts) for m in song.measures] or [0.5])
            return replace(request, tempo=60 / float(bar), meter=song.meter)
        return request

    def _row(self, file: Path, capture: Capture) -> dict[str, str]:
        said: dict[str, str] = {}
        keys = [capture_key(readable(file.name))]
        if capture.name:  # a row for one animation outranks a row for its file
            keys.append(capture_key(capture.name))
        for key in keys:
            self._keys.add(key)
            own: dict[str, str] = {}
            for line, cells in self._rows.get(key, ()):
                try:
                    read_tags(cells)
                    clash = [column for column in cells if own.get(column, cells[column]) != cells[column]]
                    if clash:
                        raise BanwuError(f"an earlier row gives the same capture another {clash[0]}")
                except BanwuError as error:
                    raise BanwuError(f"{self.sheet}: line {line}: {error}") from error
                own |= cells
            said |= own
        return said

    def _unique(self, name: str) -> str:
        """Numbered where it is in use. A stick's disk does not tell apart names that differ only in case."""
        unique, number = name, 1
        while unique.casefold() in self._names:
            number += 1
            unique = f"{name}_{number}"
        self._names.add(unique.casefold())
        return unique


def _capture_files(path: Path) -> list[Path]:
    found = sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in READERS) if path.is_dir() else []
    return found or [path]


def _pinned_songs(written: dict[str, str]) -> dict[str, Path]:
    return {column: Path(written[column]) for column in ("pin", "pin_chorus") if column in written}


def _name(text: str) -> str:
    name = re.sub(r"[^\w-]+", "_", readable(text)).strip("_-")
    return name.encode()[:LONGEST_NAME].decode(errors="ignore") or "take"
