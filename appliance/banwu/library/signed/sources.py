"""Where a signed pack is read from: a folder, an archive or a web server. None of them is trusted."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Protocol

from banwu.library.signed.manifest import LARGEST_PACK, MANIFEST
from banwu.library.signed.refusal import PackRefusal
from banwu.zips import ZIP_ERRORS, UnboundedMethod, read_member

LARGEST_ARCHIVE = LARGEST_PACK + (128 << 20)  # bytes; the manifest and the zip's own headers are the rest


class PackSource(Protocol):
    where: str  # for messages, and so with no password in it
    lanes: int  # reads that are worth making at once

    def read(self, name: str, most_bytes: int) -> bytes | None:
        """Up to one byte more than asked, which tells of a file that is too long. None if there is no such file."""


@contextmanager
def open_source(address: str | Path, scratch: Path) -> Iterator[PackSource]:
    """An archive on a server is fetched whole, into a nameless file in the folder `scratch`."""
    if str(address).lower().startswith(("http://", "https://")):
        from banwu.library.signed.web import open_web

        with open_web(str(address)) as web:
            if not web.is_archive:
                yield web
                return
            with _unbroken(str(scratch)), tempfile.TemporaryFile(dir=scratch) as file:
                room = shutil.disk_usage(scratch).free // 2  # its files will need as much again
                web.download(file, min(LARGEST_ARCHIVE, room))
                if file.tell() > room:
                    raise PackRefusal(scratch, f"too little disk: the archive is over {room / 1e6:,.0f} MB", "disk")
                yield Archive(file, web.where)
        return
    path = Path(address)
    with _unbroken(str(path)):
        if path.name == MANIFEST or not path.is_file():
            path.stat()
            yield FolderSource(path.parent if path.name == MANIFEST else path)
        else:
            with path.open("rb") as file:
                yield Archive(file, str(path))


class FolderSource:
    lanes = 1

    def __init__(self, folder: Path) -> None:
        self.where, self._folder = str(folder), folder

    def read(self, name: str, most_bytes: int) -> bytes | None:
        with _unbroken(self.where):
            path = self._folder / name
            if path.is_file():
                with path.open("rb") as file:
                    return file.read(most_bytes + 1)
            if name != MANIFEST:
                (self._folder / MANIFEST).stat()  # if that has gone too, so has the stick
            return None


class Archive:
    """Members are read by name and never extracted, so their own paths lead nowhere."""

    lanes = 1

    def __init__(self, file: IO[bytes], where: str) -> None:
        self.where = where
        with self._reading():
            if file.seek(0, 2) > LARGEST_ARCHIVE:
                raise PackRefusal(where, f"is past the limit of {LARGEST_PACK >> 20:,} MB", "size")
            self._zip = zipfile.ZipFile(file)
        # Finder and Explorer zip a folder with its name in front, and some Windows tools write backslashes.
        self._members = {member.filename.replace("\\", "/"): member for member in self._zip.infolist()}
        manifests = (name for name in self._members if name.rpartition("/")[2] == MANIFEST)
        self._root = min(manifests, key=len, default=MANIFEST).removesuffix(MANIFEST)

    def read(self, name: str, most_bytes: int) -> bytes | None:
        member = self._members.get(self._root + name)
        if not member:
            return None
        with self._reading():
            return read_member(self._zip, member, most_bytes)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with _unbroken(self.where):
                yield
        except UnboundedMethod as error:
            raise PackRefusal(self.where, str(error), "altered") from error
        except ZIP_ERRORS as error:
            cause = "is damaged, was not copied to the end, or is not a pack: copy it again"
            raise PackRefusal(self.where, cause, "altered") from error


@contextmanager
def _unbroken(where: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PackRefusal(where, f"cannot be read: {error.strerror or error}", "interrupted") from error
