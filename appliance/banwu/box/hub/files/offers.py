"""What a hub puts on its shelf: its pack, its avatars, its learnt songs and the prints of barred recordings."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from banwu.box.ear.barred.references import FILE_NAME as REFERENCES_FILE
from banwu.box.ear.learning.learnt_files import held_songs
from banwu.box.hub.files.shelf import Offered, Shelf
from banwu.box.hub.holdings import AVATARS, LEARNT, PACK, PACK_FILES, REFERENCES, PackChoice
from banwu.box.packs.current import store_in
from banwu.box.songs.locator import Missing
from banwu.box.state.avatars import Avatars
from banwu.errors import FileError
from banwu.file_names import readable
from banwu.library.signed.manifest import MANIFEST
from banwu.library.signed.store import PackStore, Release


def stock_shelf(shelf: Shelf, state: Path) -> None:
    shelf.offer(PACK, partial(_manifests, store_in(state)))
    shelf.offer(PACK_FILES, partial(_pack_files, store_in(state)))
    shelf.offer(AVATARS, partial(_avatars, Avatars(state)))
    shelf.offer(LEARNT, partial(_learnt_songs, state))
    shelf.offer(REFERENCES, lambda: [Offered(REFERENCES_FILE, state / REFERENCES_FILE)])


def pack_choice(state: Path) -> PackChoice:
    with suppress(FileError):  # the hub shows that as a problem of its own
        record = store_in(state).record()
        newest = record.newest()
        return PackChoice(record.current.id, newest.id if newest.serial > record.current.serial else "")
    return PackChoice()


def _releases(store: PackStore) -> list[Release]:
    """The pack before the current one is offered too, since it may have brought the key that signed that."""
    record = store.record()
    return [release for release in (record.previous, record.current) if release and release.id]


def _manifests(store: PackStore) -> Iterator[Offered]:
    for release in _releases(store):
        yield Offered(release.id, store.home(release) / MANIFEST, {"title": release.title})


def _pack_files(store: PackStore) -> Iterator[Offered]:
    for release in _releases(store):
        moves = store.moves(release)
        with suppress(FileError):
            for file in store.manifest(release).files:
                yield Offered(file.path, moves / file.path, sha256=file.sha256.hex())


def _avatars(avatars: Avatars) -> Iterator[Offered]:
    for avatar in avatars.all():
        with suppress(Missing):
            yield Offered(avatar.id, avatars.file(avatar.id), {"name": avatar.name})


def _learnt_songs(state: Path) -> Iterator[Offered]:
    for recording, path in held_songs(state).items():
        yield Offered(recording, path, {"name": readable(path.stem)})
