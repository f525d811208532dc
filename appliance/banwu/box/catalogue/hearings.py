"""The catalogue's hearings, and which files each one can be trusted for.

A song's id comes from samples of its file, so a damaged copy and a whole one may share it. The catalogue therefore
keeps one outcome for each song, and also a verdict for each file that was heard: how that very file sounded.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from banwu.box.catalogue.database import CatalogueFile
from banwu.box.catalogue.search import SHOW_SONG
from banwu.box.songs.file_stamp import FileStamp
from banwu.box.songs.hub_paths import HUB_ROOT
from banwu.box.songs.search_keys import search_key
from banwu.box.songs.titles import Song
from banwu.music.prints.songprint import FORMAT as PRINT_FORMAT
from banwu.music.prints.songprint import StoredPrint

CURRENT_VERSION = "(SELECT value FROM notes WHERE name = 'hearing')"
IS_HUBS = f"f.folder = x'{HUB_ROOT.hex()}'"  # of a row `f` of `files`: it is a song that a room has no file of
# A box dances from the hearings of earlier releases' models until it has heard each song again.
EARLIER_VERSIONS = ("a39db584fb22", "2a5ff1b7e515")
_OUTCOME = """h.song, h.version, h.error, h.data, h.title, h.artist, coalesce(r.recording, ''), d.warnings,
    p.format, p.landmarks, p.traces"""
_OUTCOMES = """hearings h LEFT JOIN recordings r ON r.song = h.song LEFT JOIN damage d ON d.song = h.song
    LEFT JOIN prints p ON p.song = h.song"""


class Outcome(NamedTuple):
    """A song's hearing, or else why there is none. It travels as an array, so a new field would break older rooms."""

    song: str
    version: str
    error: str | None
    data: bytes | None
    title: str = ""  # from the file's own tags
    artist: str = ""
    recording: str = ""  # the id of its sound alone, which an edit of its tags leaves as it is
    warnings: tuple[str, ...] = ()  # of damage; each reads on from the file's name
    printed: StoredPrint | None = None

    @property
    def flawed(self) -> bool:
        return self.error is not None or bool(self.warnings)

    @property
    def digest(self) -> str:
        return hashlib.blake2b(self.data or b"", digest_size=16).hexdigest()


class _Verdict(NamedTuple):
    stamp: FileStamp
    version: str
    error: str | None
    flawed: bool
    digest: str  # of the hearing that the file gave

    def holds_for(self, file: FileStamp) -> bool:
        """A repair may keep a file's size and time, so any touch at all ends the verdict on a flawed one."""
        if self.flawed:
            return file == self.stamp
        return (file.size, file.modified) == (self.stamp.size, self.stamp.modified)


class Hearings:
    def __init__(self, file: CatalogueFile) -> None:
        self.file = file

    def outcome(self, song: str, version: str) -> Outcome | None:
        """The latest, whichever file or box it came from."""
        return self.file.run(lambda database: _outcome(database, song, version))

    def outcome_for(self, song: str, file: FileStamp, version: str) -> Outcome | None:
        """The outcome that can be trusted for one file of a song. None means that the file must be heard."""

        def look_up(database: Database) -> Outcome | None:
            outcome, verdict = _outcome(database, song, version), _verdict(database, song, file.path)
            if verdict and verdict.version == version and verdict.holds_for(file):
                if verdict.error is not None:
                    return Outcome(song, version, verdict.error, None)
                return outcome if outcome and outcome.digest == verdict.digest else None
            if not outcome or outcome.flawed or is_altered(database, song, file):
                return None
            return outcome

        return self.file.run(look_up)

    def earlier_hearing_for(self, song: str, file: FileStamp) -> Outcome | None:
        """A hearing by earlier models, which is not to be confused with an outcome by today's."""
        outcomes = (self.outcome_for(song, file, version) for version in EARLIER_VERSIONS)
        return next((outcome for outcome in outcomes if outcome and outcome.data), None)

    def keep(self, *outcomes: Outcome, heard_from: FileStamp | None = None) -> None:
        """`heard_from` is the file's stamp from before it was read. A flawed outcome is trusted for no other."""

        def store(database: Database) -> None:
            for outcome in outcomes:
                _keep(database, outcome)
                if heard_from:
                    _keep_verdict(database, outcome, heard_from)

        self.file.change(store)

    def keep_shared(self, outcomes: Sequence[Outcome], version: str) -> int:
        """Keep an export's outcomes of our own or an earlier version, and return their number."""
        known = {version, *EARLIER_VERSIONS}
        usable = [outcome for outcome in outcomes if outcome.version in known and (outcome.data or outcome.error)]
        self.keep_from_hub(usable, version)
        return len(usable)

    def keep_from_hub(self, outcomes: Sequence[Outcome], version: str) -> None:
        """Keep outcomes by any models. Neither a flawed one nor one by other models undoes a better one here."""

        def store(database: Database) -> None:
            for theirs in outcomes:
                if theirs.data or theirs.error:
                    _keep_theirs(database, theirs, version)

        self.file.change(store)

    def stored_outcomes(self, song: str, version: str) -> list[Outcome]:
        """All that there are for a song, by any models. One of this version comes first."""

        def read(database: Database) -> list[Outcome]:
            latest = _latest_outcome(database, song)
            if not latest:
                return []
            spares = database.execute("SELECT version, data FROM spare_hearings WHERE song = ?", [song])
            return [latest, *(latest._replace(version=each, error=None, data=data) for each, data in spares)]

        return sorted(self.file.run(read), key=lambda outcome: outcome.version != version)

    def hearings_after(self, after: int, limit: int) -> tuple[int, list[Outcome]]:
        """A page of the outcomes in the order in which they were kept, and the `after` of the next page."""
        query = f"SELECT h.serial, {_OUTCOME} FROM {_OUTCOMES} WHERE h.serial > ?"
        rows = self.file.rows(f"{query} ORDER BY h.serial LIMIT ?", after, limit)
        return rows[-1][0] if rows else after, [_as_outcome(row[1:]) for row in rows]

    def forget_failures(self) -> None:
        def delete(database: Database) -> None:
            database.table("hearings").delete_where("error NOTNULL")
            database.table("verdicts").delete_where("error NOTNULL")

        self.file.change(delete)

    def recording_of(self, song: str) -> str:
        """Empty until the song has been heard."""
        rows = self.file.rows("SELECT recording FROM recordings WHERE song = ?", song)
        return rows[0][0] if rows else ""

    def songs_of(self, recording: str) -> list[str]:
        """The ids that a recording's files have had, whether or not those files are still there."""
        rows = self.file.rows("SELECT song FROM recordings WHERE recording = ? ORDER BY song", recording)
        return [song for (song,) in rows]

    def keep_identity(self, song: str, recording: str, printed: StoredPrint) -> None:
        """For a hearing that came without. It moves to the end of the pages, so that rooms fetch it again."""

        def store(database: Database) -> None:
            for row in database.execute(f"SELECT {_OUTCOME} FROM {_OUTCOMES} WHERE h.song = ?", [song]).fetchall():
                _keep(database, _as_outcome(row)._replace(recording=recording, printed=printed))

        self.file.change(store)

    def tags_of(self, song: str) -> tuple[str, ...]:
        """The title and artist in a song's own tags, once it has been heard."""
        rows = self.file.rows("SELECT title, artist FROM hearings WHERE song = ?", song)
        return tuple(tag for row in rows for tag in row if tag)

    def keep_lyric_warnings(self, song: Song, warnings: Sequence[str]) -> None:
        """Why lyrics or scores were ignored. They lie beside a file, so these go by its path."""
        path = os.fsencode(song.path)
        rows = self.file.rows("SELECT warnings FROM lyric_warnings WHERE path = ? AND song = ?", path, song.id)
        if read_warnings(rows[0][0] if rows else None) != tuple(warnings):
            row = {"path": path, "song": song.id, "warnings": _written(warnings)}
            self.file.change(lambda database: database.table("lyric_warnings").insert(row, replace=True))


def is_altered(database: Database, song: str, file: FileStamp) -> bool:
    """Whether a file has changed and kept its song's id, and has not been heard since."""
    verdict = _verdict(database, song, file.path)
    if verdict:
        return not verdict.holds_for(file)
    # Either its own path is known with another size or time, or it was found altered under an earlier name.
    query = """SELECT 1 FROM files WHERE song = :song
        AND iif(size = :size AND modified = :modified, altered, path = :path)"""
    return database.execute(query, {"song": song, **file._asdict()}).fetchone() is not None


def read_warnings(written: str | None) -> tuple[str, ...]:
    return tuple(json.loads(written)) if written else ()


def as_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def _written(warnings: Sequence[str]) -> str | None:
    return json.dumps(list(warnings)) if warnings else None


def _as_outcome(row: Sequence[Any]) -> Outcome:
    *plain_fields, warnings, print_format, landmarks, traces = row
    printed = None if print_format is None else StoredPrint(print_format, landmarks, traces)
    return Outcome._make([*plain_fields, read_warnings(warnings), printed])


def _outcome(database: Database, song: str, version: str) -> Outcome | None:
    outcome = _latest_outcome(database, song)
    return outcome if outcome and outcome.version == version else None


def _latest_outcome(database: Database, song: str) -> Outcome | None:
    row = database.execute(f"SELECT {_OUTCOME} FROM {_OUTCOMES} WHERE h.song = ?", [song]).fetchone()
    return _as_outcome(row) if row else None


def _verdict(database: Database, song: str, path: bytes) -> _Verdict | None:
    query = "SELECT size, modified, changed, version, error, warnings, digest FROM verdicts WHERE path = ? AND song = ?"
    row = database.execute(query, [path, song]).fetchone()
    if not row:
        return None
    size, modified, changed, version, error, warnings, digest = row
    flawed = error is not None or warnings is not None
    return _Verdict(FileStamp(path, size, modified, changed), version, error, flawed, digest)


def _keep_theirs(database: Database, theirs: Outcome, version: str) -> None:
    """A room cannot hear a song again, and may go back to the release before, so it keeps two models' hearings."""
    ours = _latest_outcome(database, theirs.song)
    if not ours:
        _keep(database, theirs)
    elif ours.version == theirs.version:
        ours_is_better = ours.data and (not theirs.data or (theirs.flawed and not ours.flawed))
        if not ours_is_better:
            _keep(database, theirs)
    elif ours.version == version:
        _keep_spare(database, theirs, None)
        if not ours.printed or ours.printed.format != PRINT_FORMAT:
            _keep_identity(database, theirs)
    elif theirs.data or not ours.data:
        _keep_spare(database, ours, version if theirs.version != version else None)
        _keep(database, theirs)


def _keep_spare(database: Database, outcome: Outcome, unless_version: str | None) -> None:
    """Only for a song with no file here, and never in place of a spare of the version `unless_version`."""
    insert = f"""REPLACE INTO spare_hearings SELECT :song, :version, :data
        WHERE NOT EXISTS (SELECT 1 FROM files f WHERE song = :song AND present AND NOT {IS_HUBS})
        AND NOT EXISTS (SELECT 1 FROM spare_hearings WHERE song = :song AND version = :unless)"""
    if outcome.data:
        values = {"song": outcome.song, "version": outcome.version, "data": outcome.data, "unless": unless_version}
        database.execute(insert, values)


def _keep(database: Database, outcome: Outcome) -> None:
    """In plain SQL, since a new room does this for each of the hub's songs."""
    insert = "REPLACE INTO hearings (song, version, error, data, title, artist, key) VALUES (?, ?, ?, ?, ?, ?, ?)"
    key = search_key(outcome.title, outcome.artist)
    values = outcome.song, outcome.version, outcome.error, outcome.data, outcome.title, outcome.artist, key
    database.execute(insert, values)
    database.execute(SHOW_SONG, [outcome.song])
    database.execute("DELETE FROM damage WHERE song = ?", [outcome.song])
    if outcome.warnings:
        database.table("damage").insert({"song": outcome.song, "warnings": _written(outcome.warnings)})
    _keep_identity(database, outcome)


def _keep_identity(database: Database, outcome: Outcome) -> None:
    if outcome.recording:
        database.execute("REPLACE INTO recordings (song, recording) VALUES (?, ?)", [outcome.song, outcome.recording])
    if outcome.printed and outcome.printed.format == PRINT_FORMAT:  # another release's would undo one that we can use
        insert = "REPLACE INTO prints (song, format, landmarks, traces) VALUES (?, ?, ?, ?)"
        database.execute(insert, [outcome.song, *outcome.printed])


def _keep_verdict(database: Database, outcome: Outcome, file: FileStamp) -> None:
    verdict = {
        "song": outcome.song,
        "version": outcome.version,
        "error": outcome.error,
        "warnings": _written(outcome.warnings),
        "digest": outcome.digest,
    }
    database.table("verdicts").insert(file._asdict() | verdict, replace=True)
    heard = "UPDATE files SET altered = 0 WHERE song = ? AND size = ? AND modified = ? AND altered"
    database.execute(heard, [outcome.song, file.size, file.modified])
