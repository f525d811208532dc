"""Making a release from Debian packages, at head office."""

import re
import subprocess
import zipfile
from collections.abc import Sequence
from email.parser import HeaderParser
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from banwu.box.software.release import (
    FORMAT,
    LARGEST_RELEASE,
    MOST_PACKAGES,
    SEAL,
    SIGNED_AS,
    VERSION,
    Package,
    Release,
    Seal,
)
from banwu.box.software.system import version_order
from banwu.errors import BanwuError, FileError
from banwu.files import make_folder, replacing, sha256_of

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

FIRST_RELEASE = "0.2.0"  # earlier versions have no health check


class _Deb(NamedTuple):
    path: Path
    version: str
    architecture: str
    package: Package


def sign_release(paths: Sequence[Path], key: "Ed25519PrivateKey", folder: Path) -> Path:
    """One of the packages is banwu, and the others are Debian's that it needs. Return the file written in `folder`."""
    debs = [_read_deb(path) for path in dict.fromkeys(paths)]
    release = _release_of(debs)
    text = msgspec.json.encode(release)
    seal = Seal(FORMAT, text.decode(), key.public_key().public_bytes_raw(), key.sign(SIGNED_AS + text))
    make_folder(folder)
    target = folder / release.file_name
    with replacing(target) as scratch:
        with zipfile.ZipFile(scratch, "w", strict_timestamps=False) as archive:
            archive.writestr(SEAL, msgspec.json.encode(seal))
            for deb in debs:
                archive.write(deb.path, deb.package.file_name)
        if scratch.stat().st_size > LARGEST_RELEASE:
            raise FileError(target, f"would be past the limit of {LARGEST_RELEASE >> 20} MB")
    return target


def _release_of(debs: Sequence[_Deb]) -> Release:
    by_name: dict[str, _Deb] = {}
    for deb in debs:
        first = by_name.setdefault(deb.package.name, deb)
        if first is not deb:
            raise FileError(deb.path, f"is the same package as {first.path}: give only one of them")
    if "banwu" not in by_name:
        raise BanwuError("none of these packages is banwu: give the .deb that packaging/deb/build has written")
    if len(debs) > MOST_PACKAGES:
        raise BanwuError(f"a release holds at most {MOST_PACKAGES} packages")
    banwu = by_name["banwu"]
    if not re.fullmatch(VERSION, banwu.version) or version_order(banwu.version) < version_order(FIRST_RELEASE):
        raise FileError(banwu.path, f"has the version {banwu.version}: it must be three numbers, from {FIRST_RELEASE}")
    for deb in debs:
        if deb.architecture not in ("all", banwu.architecture):
            raise FileError(deb.path, f"is for {deb.architecture}, and banwu is for {banwu.architecture}")
    return Release(banwu.version, banwu.architecture, tuple(deb.package for deb in debs))


def _read_deb(path: Path) -> _Deb:
    digest = sha256_of(path)
    shown = subprocess.run(["dpkg-deb", "--field", path.absolute()], capture_output=True, check=False)
    if shown.returncode:
        raise FileError(path, "is not a Debian package")
    fields = HeaderParser().parsestr(shown.stdout.decode(errors="replace"))
    installed_size = int(fields.get("Installed-Size", 0)) * 1024
    package = Package(fields.get("Package", ""), path.stat().st_size, installed_size, digest)
    return _Deb(path, fields.get("Version", ""), fields.get("Architecture", ""), package)
