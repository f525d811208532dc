"""Finding the files that the rows of a sheet of labels are about."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.songs.song_file import SongFile
from banwu.errors import BanwuError, FileError
from banwu.music.karaoke.sidecars import SONG_SUFFIXES, name_key

SAME_LENGTH = 0.5  # seconds; an encoder pads a song by less
STATED_LENGTH_ERROR = 1.0  # seconds by which a container's length may differ from its sound's
SEARCH_BUDGET = 4 << 30  # bytes that are read in search of songs that were both retagged and moved

_stated_length = attrgetter("stated_seconds")


@dataclass(frozen=True)
class ListedSong:
    """A song as `banwu label --list` wrote it down."""

    name: str
    id: str
    recording: str = ""
    seconds: float | None = None


class SheetSongs:
    def __init__(self, starts: Sequence[Path], library: Path | None, state: Path, listed: Iterable[ListedSong]) -> None:
        """A relative path is looked for in each of `starts`. A song that has moved is looked for in `library`."""
        self._starts, self._library, self._listed = starts, library, list(listed)
        catalogue = Catalogue(state)
        self._catalogue = catalogue if catalogue.file.path.exists() else None
        self._files: dict[Path, SongFile] = {}
        self._folders: dict[Path, dict[str, list[Path]]] = {}
        self._searched: set[Path] = set()
        self._bytes_searched = 0

    def at(self, name: str) -> SongFile:
        """The path may have been written on Windows, and the disk may spell its names in GBK."""
        if not name or re.search(r"[\0\n]", name):
            raise BanwuError("names no song")
        paths = self._spellings(name)
        return self._file(next(filter(os.path.exists, paths), paths[0]))

    def find(self, song: ListedSong) -> SongFile | None:
        """The very file, wherever it is now; or that file with other tags; or one encoded from it."""
        return self._same_file(song) or self._retagged(song) or self._encoded_again(song)

    def _same_file(self, song: ListedSong) -> SongFile | None:
        for path in [*self._spellings(song.name), *self._catalogued(song.id)]:
            if self._id_of(path) == song.id:
                return self._file(path)
        return self._nearby.get(song.id)

    def _retagged(self, song: ListedSong) -> SongFile | None:
        if not song.recording:
            return None
        ids = self._catalogue.songs_of(song.recording) if self._catalogue else []
        likely = [self._file(path) for id in ids for path in self._catalogued(id)] + self._namesakes(song)
        for files in (likely, self._of_its_length(song)):
            for file in files:
                if file.recording and file.recording.id == song.recording:
                    return file
        return None

    def _encoded_again(self, song: ListedSong) -> SongFile | None:
        """Its name is all that ties the new file to the song, so any sign that it is another song rules it out."""
        found = [file for file in self._namesakes(song) if self._may_be_encoded_from(file, song)]
        return found[0] if len(found) == 1 else None

    def _may_be_encoded_from(self, file: SongFile, song: ListedSong) -> bool:
        if not file.recording or file.id in self._listed_ids or file.recording.id in self._listed_ids:
            return False
        length_is_known = song.seconds and file.recording.seconds
        if length_is_known and abs((file.recording.seconds or 0) - (song.seconds or 0)) > SAME_LENGTH:
            return False
        has_its_old_path = file.path in self._spellings(song.name)
        return not has_its_old_path or bool(length_is_known and not self._renumbered)

    @cached_property
    def _listed_ids(self) -> set[str]:
        return {id for song in self._listed for id in (song.id, song.recording)}

    @cached_property
    def _renumbered(self) -> bool:
        """Whether any of the listed songs now lies under another name."""
        found = ((self._same_file(song) or self._retagged(song), song) for song in self._listed)
        return any(
            file and file.path.name not in {path.name for path in self._spellings(song.name)} for file, song in found
        )

    @cached_property
    def _nearby(self) -> dict[str, SongFile]:
        """By id: the songs of the library, or else those in the folders where the listed songs were."""
        if self._library:
            folders = [Path(folder) for folder, _, _ in os.walk(self._library)]
        else:
            folders = list(dict.fromkeys(path.parent for song in self._listed for path in self._spellings(song.name)))
        paths = [path for folder in folders for named in self._songs_in(folder).values() for path in named]
        return {id: self._file(path) for path in paths if (id := self._id_of(path))}

    @cached_property
    def _unlisted(self) -> list[SongFile]:
        files = [file for id, file in self._nearby.items() if id not in self._listed_ids]
        return sorted(files, key=_stated_length)

    def _of_its_length(self, song: ListedSong) -> Iterator[SongFile]:
        if not song.seconds:
            return
        first = bisect_left(self._unlisted, song.seconds - STATED_LENGTH_ERROR, key=_stated_length)
        end = bisect_left(self._unlisted, song.seconds + STATED_LENGTH_ERROR, key=_stated_length)
        for file in self._unlisted[first:end]:
            if file.path not in self._searched and self._bytes_searched < SEARCH_BUDGET:
                self._searched.add(file.path)
                self._bytes_searched += file.path.stat().st_size
            if file.path in self._searched:
                yield file

    def _namesakes(self, song: ListedSong) -> list[SongFile]:
        """The files of its name, with any suffix."""
        paths = [
            path
            for old in self._spellings(song.name)
            for path in self._songs_in(old.parent).get(name_key(old.stem), [])
        ]
        return list({self._id_of(path): self._file(path) for path in paths if self._id_of(path)}.values())

    def _spellings(self, name: str) -> list[Path]:
        slashed = name.replace("\\", "/").replace("\0", "")
        spellings = dict.fromkeys([name.replace("\0", "").encode(), slashed.encode(), slashed.encode("gb18030")])
        return [start / os.fsdecode(spelling) for spelling in spellings for start in self._starts]

    def _songs_in(self, folder: Path) -> dict[str, list[Path]]:
        """By name without its suffix."""
        if folder not in self._folders:
            songs = self._folders[folder] = {}
            with suppress(OSError):
                for path in sorted(folder.iterdir()):
                    if path.suffix.lower() in SONG_SUFFIXES:
                        songs.setdefault(name_key(path.stem), []).append(path)
        return self._folders[folder]

    def _catalogued(self, id: str) -> Iterator[Path]:
        if self._catalogue:
            with suppress(FileError):
                yield from self._catalogue.paths_of(id)

    def _id_of(self, path: Path) -> str | None:
        with suppress(FileError):
            return self._file(path).id
        return None

    def _file(self, path: Path) -> SongFile:
        return self._files.setdefault(path, SongFile(path))
