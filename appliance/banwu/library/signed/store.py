"""A box's packs and trusted keys.

Each pack has a folder of its own, which counts for nothing until record.json names it. Replacing that one file is
the only step that changes what the box dances or trusts.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from banwu.errors import BanwuError, FileError, too_new, unreadable, unwritable
from banwu.files import locked, replacing
from banwu.library.signed.keys import PublicKey
from banwu.library.signed.manifest import LARGEST_MANIFEST, MANIFEST, Manifest, PackFile, Sealed
from banwu.text import read_limited

FORMAT = 1


class Release(Struct, frozen=True):
    """A pack as the record knows it. With no id, it stands for the starter moves."""

    id: Annotated[str, Meta(pattern="^[0-9a-f]*$")] = ""
    name: str = "starter"
    serial: int = 0
    key: str = ""  # the id of the key that signed it
    replaces: bool = False

    @property
    def title(self) -> str:
        return f"{self.name} #{self.serial}" if self.id else self.name


class PackRecord(Struct, frozen=True):
    format: int = FORMAT
    current: Release = Release()
    previous: Release | None = None
    trusted: tuple[PublicKey, ...] = ()
    retired: tuple[PublicKey, ...] = ()
    latest: dict[str, Release] = {}  # by key id, so that a stolen key's huge serial is retired with it

    def newest(self) -> Release:
        """Of all that the trusted keys have installed here, whether or not it was rolled back."""
        releases = (self.latest.get(key.id, Release()) for key in self.trusted)
        return max(releases, key=lambda release: release.serial, default=Release())

    def with_keys(self, trust: Iterable[PublicKey] = (), retire: Iterable[PublicKey] = ()) -> Self:
        """A retired key stays retired: an old pack or an old set-up script must not bring it back."""
        retired = {key.id: key for key in (*retire, *self.retired)}
        trusted = {key.id: key for key in (*self.trusted, *trust) if key.id not in retired}
        return replace(self, trusted=tuple(trusted.values()), retired=tuple(retired.values()))


@dataclass(frozen=True)
class PackStore:
    folder: Path

    @property
    def record_file(self) -> Path:
        return self.folder / "record.json"

    def home(self, release: Release) -> Path:
        return self.folder / release.id

    def moves(self, release: Release) -> Path:
        """The pack's files under their own names, as `load_pack` reads them."""
        return self.home(release) / "moves"

    def record(self) -> PackRecord:
        try:
            content = self.record_file.read_bytes()
            version = msgspec.json.decode(content, type=dict).get("format", FORMAT)
            if version > FORMAT:
                raise FileError(self.record_file, too_new(version))
            return msgspec.json.decode(content, type=PackRecord)
        except FileNotFoundError:
            return PackRecord()
        except OSError as error:
            raise unreadable(self.record_file, error) from error
        except (ValueError, TypeError, RecursionError) as error:
            cause = "is damaged: delete it, then add the keys and install the pack again"
            raise FileError(self.record_file, cause) from error

    def commit(self, record: PackRecord) -> None:
        with replacing(self.record_file) as scratch:
            scratch.write_bytes(msgspec.json.format(msgspec.json.encode(record)))

    @contextmanager
    def changing(self) -> Iterator[PackRecord]:
        """One change at a time; a second waits."""
        with ExitStack() as stack:
            try:
                self.folder.mkdir(exist_ok=True)
                stack.enter_context(locked(self.folder))
            except OSError as error:
                raise unwritable(self.folder, error) from error
            yield self.record()

    def manifest(self, release: Release) -> Manifest:
        path = self.home(release) / MANIFEST
        sealed = Sealed.from_bytes(read_limited(path, LARGEST_MANIFEST), str(path))
        if sealed.id != release.id:
            raise FileError(path, "is damaged")
        return sealed.open(str(path))

    def verify(self, release: Release) -> None:
        """Read an installed pack through."""
        if not release.id:  # the starter moves
            return
        moves = self.moves(release)
        for entry in self.manifest(release).files:
            if not holds(moves / entry.path, entry):
                raise FileError(moves / entry.path, "is damaged or missing")

    def sweep(self, *keep: Release | None) -> None:
        """Delete all other packs, and whatever a power cut left. What won't go now is tried again next time."""
        kept = {self.record_file.name, *(release.id for release in keep if release)}
        with suppress(OSError):
            for path in list(self.folder.iterdir()):
                if path.name in kept:
                    continue
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink()

    def rollback(self) -> Release:
        with self.changing() as record:
            previous = record.previous
            if not previous:
                raise BanwuError(f"there is no earlier pack to go back to from {record.current.title}")
            if previous.key in (key.id for key in record.retired):
                raise BanwuError(f"{previous.title} is signed by the key {previous.key}, which has been retired")
            self.verify(previous)
            self.commit(replace(record, current=previous, previous=None))
        return previous

    def trust(self, key: PublicKey) -> None:
        with self.changing() as record:
            if key.id in (retired.id for retired in record.retired):
                raise BanwuError(f"the key {key.id} was retired, and is never trusted again: make a new one")
            self.commit(record.with_keys(trust=[key]))

    def retire(self, name_or_id: str) -> PublicKey:
        with self.changing() as record:
            keys = [key for key in record.trusted if name_or_id == key.name or name_or_id.lower() == key.id]
            if len(keys) != 1:
                count = "more than one" if keys else "no"
                raise BanwuError(f"{count} trusted key goes by {name_or_id!r}: give an id from `banwu moves keys list`")
            self.commit(record.with_keys(retire=keys))
        return keys[0]


def holds(path: Path, entry: PackFile) -> bool:
    try:
        with path.open("rb") as file:
            return entry.matches(file.read(entry.size + 1))
    except OSError:
        return False
