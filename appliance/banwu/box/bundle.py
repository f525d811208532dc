"""Head office's export: a ZIP of what a hub would send, for boxes with no network."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from banwu.box.catalogue import Catalogue
from banwu.box.settings_file import SettingsFile
from banwu.box.sharing import House, Page, adopt, decode, every_page, house_of, keep_page
from banwu.box.state import make_state_dir
from banwu.errors import BanwuError, FileError, unreadable
from banwu.files import replacing
from banwu.zips import ZIP_ERRORS, read_member

HOUSE = "house.msgpack"
LARGEST_MEMBER = 128 << 20  # bytes; a page of two-hour medleys is half of that


@dataclass(frozen=True)
class Contents:
    hearings: int
    labels: int
    foreign: int = 0  # hearings by other models, which were left out


def export_bundle(path: Path, state: Path, settings: SettingsFile) -> Contents:
    catalogue, hearings = Catalogue(state), 0
    if not catalogue.file.path.exists():
        raise FileError(state, "holds no catalogue: run `banwu precompute` first, or give --state")
    house = house_of(state, settings.settings)
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(HOUSE, msgspec.msgpack.encode(house))
        for number, page in enumerate(every_page(catalogue)):
            archive.writestr(f"pages/{number}.msgpack", msgspec.msgpack.encode(page))
            hearings += len(page.hearings)
    return Contents(hearings, len(house.labels))


def import_bundle(path: Path, state: Path, settings: SettingsFile) -> Contents:
    """Importing the same file again changes nothing, so an import that was cut off can simply be repeated."""
    from banwu.music.hearing import hearing_version

    catalogue, offered, kept = Catalogue(state), 0, 0
    with _reading(path), zipfile.ZipFile(path) as archive:
        house = decode(_member(archive, HOUSE), House)
        make_state_dir(state)
        catalogue.keep_note("hearing", hearing_version())
        for name in archive.namelist():
            if name.startswith("pages/") and name.endswith(".msgpack"):
                page = decode(_member(archive, name), Page)
                offered, kept = offered + len(page.hearings), kept + keep_page(catalogue, page, hearing_version())
        adopt(house, "imported", state, settings)
    return Contents(kept, len(house.labels), offered - kept)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if len(content := read_member(archive, archive.getinfo(name), LARGEST_MEMBER)) > LARGEST_MEMBER:
        raise BanwuError(f"has a part larger than {LARGEST_MEMBER >> 20} MB")
    return content


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except BanwuError as error:
        raise FileError(path, str(error)) from error
    except OSError as error:
        raise unreadable(path, error) from error
    except (*ZIP_ERRORS, KeyError) as error:
        raise FileError(path, "is damaged, or was not written by `banwu hub export`") from error
