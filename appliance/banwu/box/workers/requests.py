"""What the daemon asks of its workers, and what they answer."""

from dataclasses import dataclass
from pathlib import Path

from banwu.box.catalogue.catalogue import Outcome
from banwu.box.packs.current import Pack
from banwu.box.songs.file_stamp import FileStamp, file_stamp
from banwu.box.songs.titles import Song
from banwu.box.workers.cache import Cache
from banwu.choreo.brief import Brief
from banwu.choreo.dance import Dance
from banwu.errors import FileError
from banwu.music.labels import Labels


class OutOfReach(FileError):
    """The file could not be read just now, or has changed. Its song is not to blame."""


@dataclass(frozen=True)
class DanceRequest:
    """Equal requests give the same dance."""

    song: Song
    brief: Brief
    labels: Labels
    pack: Pack | None
    state: Path
    cache: Cache
    genres: tuple[str, ...] = ()  # from the player's list of songs


@dataclass(frozen=True)
class Heard:
    outcome: Outcome
    lyric_warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Findings:
    """What a worker learnt of a song while it made the dance."""

    tags: tuple[str, ...] = ()  # the title and artist inside its file
    warnings: tuple[str, ...] = ()
    fault: str | None = None  # why it has the plain dance in place of its own
    sources: tuple[FileStamp, ...] = ()  # its file, its folder, and the lyrics and scores beside it

    def are_outdated(self) -> bool:
        """It may wait on a share. A file that is out of reach says nothing against the dance that it gave."""
        return any(file_stamp(source.path) not in (source, None) for source in self.sources)


@dataclass(frozen=True)
class PreparedDance:
    file: Path | None  # in the cache, unless the disk is full
    dance: Dance | None  # where it was asked for
    findings: Findings
