"""A release file: a ZIP of Debian packages, with a signed list of them. See docs/formats.md."""

import hashlib
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
from msgspec import Meta, Struct

from banwu.box.software.keys import trusted_keys
from banwu.box.software.refusal import SoftwareRefusal
from banwu.file_names import readable
from banwu.library.signed.keys import Public, key_id
from banwu.messages import Message
from banwu.zips import ZIP_ERRORS, read_member, unpack

FORMAT = 1
SUFFIX = ".banwurelease"
SEAL = "release.json"
SIGNED_AS = b"banwu software 1\n"  # so that a pack's signature never passes for a release's
LARGEST_RELEASE = 2 << 30  # bytes; banwu with a browser and all that it needs is a quarter of this
LARGEST_SEAL = 1 << 20  # bytes
MOST_PACKAGES = 1000
VERSION = r"[0-9]{1,9}\.[0-9]{1,9}\.[0-9]{1,9}"
ARCHITECTURE = r"[a-z0-9]{1,20}"

Version = Annotated[str, Meta(pattern=rf"\A{VERSION}\Z")]
Size = Annotated[int, Meta(ge=0, le=1 << 40)]


class Package(Struct, frozen=True):
    name: Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9+.-]{1,100}\Z")]
    size: Size
    installed_size: Size  # bytes
    sha256: str

    @property
    def file_name(self) -> str:
        return f"{self.name}.deb"


class Release(Struct, frozen=True):
    version: Version
    architecture: Annotated[str, Meta(pattern=rf"\A{ARCHITECTURE}\Z")]
    packages: Annotated[tuple[Package, ...], Meta(min_length=1, max_length=MOST_PACKAGES)]  # banwu is one of them

    @property
    def file_name(self) -> str:
        return f"banwu_{self.version}_{self.architecture}{SUFFIX}"


class _Versioned(Struct, frozen=True):
    format: int


class Seal(_Versioned, frozen=True):
    release: str  # JSON, kept as text so that the signature covers exact bytes
    key: Public
    signature: bytes


class ReleaseFile:
    """An open release whose signature holds. Its packages are checked as they are read."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name = archive, name
        self.release = _verified(read_member(archive, archive.getinfo(SEAL), LARGEST_SEAL), name)

    def chunks(self, package: Package) -> Iterator[bytes]:
        """They are to be trusted only once the last has come without an error."""
        digest, size = hashlib.sha256(), 0
        for chunk in unpack(self._archive, self._archive.getinfo(package.file_name)):
            size += len(chunk)
            if size > package.size:
                break
            digest.update(chunk)
            yield chunk
        if size != package.size or digest.hexdigest() != package.sha256:
            raise SoftwareRefusal(Message("software_damaged", detail=self._name))

    def check_packages(self) -> None:
        for package in self.release.packages:
            for _ in self.chunks(package):
                pass


@contextmanager
def open_release(path: Path, name: str = "") -> Iterator[ReleaseFile]:
    """`name` is what a refusal calls the file."""
    with path.open("rb") as stream, read_release(stream, readable(name or path.name)) as file:
        yield file


@contextmanager
def read_release(stream: BinaryIO, name: str) -> Iterator[ReleaseFile]:
    if os.fstat(stream.fileno()).st_size > LARGEST_RELEASE:
        raise SoftwareRefusal(Message("software_too_large", detail=LARGEST_RELEASE >> 20))
    try:
        with zipfile.ZipFile(stream) as archive:
            yield ReleaseFile(archive, name)
    except (KeyError, *ZIP_ERRORS) as error:
        raise SoftwareRefusal(Message("software_damaged", detail=name)) from error


def _verified(sealed: bytes, name: str) -> Release:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    if msgspec.json.decode(sealed, type=_Versioned).format > FORMAT:
        raise SoftwareRefusal(Message("software_newer_format", detail=name))
    seal = msgspec.json.decode(sealed, type=Seal)
    if seal.key not in (key.public for key in trusted_keys()):
        raise SoftwareRefusal(Message("software_untrusted", detail=key_id(seal.key)))
    try:
        Ed25519PublicKey.from_public_bytes(seal.key).verify(seal.signature, SIGNED_AS + seal.release.encode())
    except InvalidSignature as error:
        raise SoftwareRefusal(Message("software_damaged", detail=name)) from error
    return msgspec.json.decode(seal.release, type=Release)
