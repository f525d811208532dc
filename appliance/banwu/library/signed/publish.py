"""Signing a folder of moves, into an archive for sticks or a folder for a web server."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from banwu.errors import BanwuError, FileError, unwritable
from banwu.files import replacing
from banwu.library.pack import pack_files
from banwu.library.signed.manifest import (
    ARCHIVE_SUFFIXES,
    LARGEST_FILE,
    LARGEST_MANIFEST,
    MANIFEST,
    Manifest,
    PackFile,
    Sealed,
)
from banwu.library.signed.store import holds
from banwu.text import read_limited

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


def publish(folder: Path, heading: Manifest, key: "Ed25519PrivateKey", output: Path) -> Manifest:
    """`heading` says all but the files. The same files and heading give the same bytes."""
    if key.public_key().public_bytes_raw() in (retired.public for retired in heading.retire):
        raise BanwuError("a pack cannot retire the key that signs it: sign it with the key that takes over")
    folder = folder.absolute()
    files = (PackFile.of(_name(path, folder), read_limited(path, LARGEST_FILE)) for path in pack_files(folder))
    manifest = replace(heading, files=tuple(files))
    manifest.check(str(folder))
    sealed = Sealed.sign(manifest, key)
    if output.suffix.lower() in ARCHIVE_SUFFIXES:
        with replacing(output) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            archive.writestr(zipfile.ZipInfo(MANIFEST), sealed.to_bytes())
            for entry, content in _contents(folder, manifest):
                archive.writestr(zipfile.ZipInfo(entry.address), content)
    else:
        _update_folder(output, folder, manifest, sealed)
    return manifest


def _update_folder(output: Path, folder: Path, manifest: Manifest, sealed: Sealed) -> None:
    """The manifest goes last and old files stay, so boxes may be fetching from it meanwhile."""
    path = output / MANIFEST
    if path.exists():
        there = Sealed.from_bytes(read_limited(path, LARGEST_MANIFEST), str(output))
        if there.id != sealed.id:
            serial = there.open(str(output)).serial
            if serial >= manifest.serial:
                raise FileError(output, f"already has serial {serial}: boxes take only a higher one")
    try:
        output.mkdir(parents=True, exist_ok=True)
        for entry, content in _contents(folder, manifest):
            file = output / entry.address
            if not holds(file, entry):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
    except OSError as error:
        raise unwritable(output, error) from error
    with replacing(path) as scratch:
        scratch.write_bytes(sealed.to_bytes())


def _contents(folder: Path, manifest: Manifest) -> Iterator[tuple[PackFile, bytes]]:
    for entry in {entry.sha256: entry for entry in manifest.files}.values():
        content = read_limited(folder / entry.path, LARGEST_FILE)
        if not entry.matches(content):
            raise FileError(folder / entry.path, "changed while the pack was being signed")
        yield entry, content


def _name(path: Path, folder: Path) -> str:
    try:
        return path.relative_to(folder).as_posix().encode().decode()
    except UnicodeError as error:
        raise FileError(path, "has a name that is not UTF-8: rename it") from error
