"""The moves that a box dances from: its installed pack, on top of the starter moves or in their place."""

import logging
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from banwu.errors import FileError
from banwu.library.move import MoveLibrary
from banwu.library.pack import STARTER, load_packs
from banwu.library.signed.store import PackStore, Release
from banwu.library.starter import starter_moves

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pack:
    """An installed pack, small enough to send to a worker, which loads its moves."""

    store: PackStore
    release: Release

    @property
    def title(self) -> str:
        return self.release.title


def store_in(state: Path) -> PackStore:
    return PackStore(state / "packs")


def installed_pack(state: Path) -> Pack | None:
    """None for the starter moves alone."""
    store = store_in(state)
    release = store.record().current
    return Pack(store, release) if release.id else None


def verify_installed(state: Path) -> None:
    store = store_in(state)
    store.verify(store.record().current)


def load_moves(folder: Path, replaces: bool, cache: Path | None = None) -> MoveLibrary:
    return load_packs([folder] if replaces else [STARTER, folder], cache=cache)


def moves_of(pack: Pack | None) -> MoveLibrary:
    """A pack that has been damaged on the disk does not stop the show."""
    if pack:
        try:
            return load_installed(pack)
        except FileError as error:
            log.warning("%s; the starter moves stand in", error)
    return starter_moves()


@lru_cache(maxsize=2)  # the song that is on may still dance from the pack before
def load_installed(pack: Pack) -> MoveLibrary:
    store, release = pack.store, pack.release
    return load_moves(store.moves(release), release.replaces, store.home(release) / "compiled")


def check_moves(pack: Pack | None) -> None:
    if pack:
        load_installed(pack)
