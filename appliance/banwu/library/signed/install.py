"""Installing a signed pack: admit it, fetch what the box lacks, try it, and only then switch."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from banwu.errors import FileError
from banwu.files import flush, replacing
from banwu.library.signed.keys import key_id
from banwu.library.signed.manifest import LARGEST_MANIFEST, MANIFEST, Manifest, PackFile, Sealed
from banwu.library.signed.refusal import PackRefusal
from banwu.library.signed.sources import PackSource
from banwu.library.signed.store import PackRecord, PackStore, Release, holds

BLOCK = 4096  # bytes of disk that a file may take beyond its size
COMPILED = 8  # times a pack's size: clips unpack to as much as four times theirs, and compiling holds two copies

InstallPhase = Literal["checking", "copying", "trying"]
Progress = Callable[[Release, InstallPhase, float], None]  # with the share of the phase that is done


@dataclass(frozen=True)
class AdmittedPack:
    """A pack that may be installed."""

    sealed: Sealed
    manifest: Manifest
    release: Release


@dataclass(frozen=True)
class InstallResult:
    release: Release
    before: Release  # the same, if the box had it already
    files: int
    fetched: int
    fetched_bytes: int


def admit(source: PackSource, record: PackRecord) -> AdmittedPack:
    """All that can be judged from the manifest."""
    where = source.where
    content = source.read(MANIFEST, LARGEST_MANIFEST)
    if content is None:
        raise PackRefusal(where, f"has no {MANIFEST}, and so no signature: make it with `banwu moves sign`", "unsigned")
    sealed = Sealed.from_bytes(content, where)
    retired = [key for key in record.retired if key.public == sealed.key]
    if retired:
        raise PackRefusal(where, f"is signed by the key {retired[0].id}, which has been retired", "untrusted")
    sealed.verify(record.trusted, where)
    manifest = sealed.open(where)
    release = Release(sealed.id, manifest.name, manifest.serial, key_id(sealed.key), manifest.replaces)
    newest = record.newest()
    if release.serial <= newest.serial and release.id not in (newest.id, record.current.id):
        relation = "older than" if release.serial < newest.serial else "another pack with the serial of"
        raise PackRefusal(where, f"{release.title} is {relation} {newest.title}, which this box has had", "older")
    return AdmittedPack(sealed, manifest, release)


def install(
    source: PackSource,
    store: PackStore,
    trial: Callable[[Release], None],
    progress: Progress = lambda *_: None,
    reserve: float = 0,
) -> InstallResult:
    """`trial` raises unless the pack dances. `reserve` is the bytes of disk to leave free.

    An install that is cut short keeps what it has fetched, and the next one starts from that.
    """
    with store.changing() as record:
        admitted = admit(source, record)
        release, kept = admitted.release, (record.current, record.previous)
        store.sweep(*kept, release)
        try:
            fetched = _lay_out(admitted, source, store, record, partial(progress, release), reserve)
            progress(release, "trying", 0)
            _try(trial, release, source.where)
        except PackRefusal as refusal:
            if refusal.reason != "interrupted":
                store.sweep(*kept)
            raise
        switched = _switched(record, admitted)
        if switched != record:
            store.commit(switched)
        store.sweep(switched.current, switched.previous)
    return InstallResult(
        release, record.current, len(admitted.manifest.files), len(fetched), sum(e.size for e in fetched)
    )


def _switched(record: PackRecord, admitted: AdmittedPack) -> PackRecord:
    release = admitted.release
    latest = max(release, record.latest.get(release.key, release), key=lambda each: each.serial)
    return replace(
        record.with_keys(admitted.manifest.trust, admitted.manifest.retire),
        current=release,
        previous=record.previous if release.id == record.current.id else record.current,
        latest=record.latest | {release.key: latest},
    )


def _lay_out(
    admitted: AdmittedPack,
    source: PackSource,
    store: PackStore,
    record: PackRecord,
    progress: Callable[[InstallPhase, float], None],
    reserve: float,
) -> list[PackFile]:
    """Fill the pack's own folder and make it last. Whatever is reused is read first: a power cut may have torn it."""
    moves, files, spares = store.moves(admitted.release), admitted.manifest.files, _spares(store, record)
    linked, wanted = [], []
    for done, entry in enumerate(files):
        progress("checking", done / len(files))
        path = moves / entry.path
        if not holds(path, entry):
            spare = spares.get(entry.sha256)
            if spare and holds(spare, entry):
                linked.append((path, spare))
            else:
                wanted.append(entry)
    folders = sorted({moves, *(moves / folder for folder in _folders(entry.path for entry in files))})
    try:
        if linked or wanted:
            _require_room(store.folder, files, wanted, reserve)
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        for path, spare in linked:
            path.unlink(missing_ok=True)
            path.hardlink_to(spare)
        for done, _ in enumerate(_each(partial(_fetch, source, moves), wanted, source.lanes)):
            progress("copying", done / len(wanted))
        with replacing(moves.parent / MANIFEST) as scratch:
            scratch.write_bytes(admitted.sealed.to_bytes())
        for path in (*(moves / entry.path for entry in files), *folders, store.folder):
            flush(path)
    except OSError as error:
        raise PackRefusal(store.folder, f"cannot be written: {error.strerror}", "disk") from error
    return wanted


def _spares(store: PackStore, record: PackRecord) -> dict[bytes, Path]:
    """The files of the packs that the box has, by hash."""
    spares: dict[bytes, Path] = {}
    for release in (record.previous, record.current):
        if release and release.id:
            with suppress(FileError):
                moves = store.moves(release)
                spares |= {entry.sha256: moves / entry.path for entry in store.manifest(release).files}
    return spares


def _folders(paths: Iterable[str]) -> set[Path]:
    return {folder for path in map(Path, set(map(os.path.dirname, paths))) for folder in (path, *path.parents)}


def _require_room(folder: Path, files: Sequence[PackFile], wanted: Sequence[PackFile], reserve: float) -> None:
    needed = sum(entry.size + BLOCK for entry in wanted) + COMPILED * sum(entry.size for entry in files) + reserve
    free = shutil.disk_usage(folder).free
    if free < needed:
        cause = f"too little disk: the pack needs {needed / 1e6:,.0f} MB free, and there are {free / 1e6:,.0f}"
        raise PackRefusal(folder, cause, "disk")


def _each(work: Callable[[PackFile], None], entries: Sequence[PackFile], lanes: int) -> Iterable[None]:
    if lanes == 1:
        yield from map(work, entries)
    else:
        with ThreadPoolExecutor(lanes) as pool, closing(pool.map(work, entries)) as results:  # type: ignore[type-var]
            yield from results


def _fetch(source: PackSource, moves: Path, entry: PackFile) -> None:
    content = source.read(entry.address, entry.size)
    if content is None or not entry.matches(content):
        fault = "is missing" if content is None else "was altered or damaged after the pack was signed"
        raise PackRefusal(source.where, f"{entry.path} ({entry.address}) {fault}", "altered")
    path = moves / entry.path
    path.unlink(missing_ok=True)  # it may be a link that another pack shares
    path.write_bytes(content)


def _try(trial: Callable[[Release], None], release: Release, where: str) -> None:
    try:
        trial(release)
    except Exception as error:  # however it fails, it would fail so in front of guests
        raise PackRefusal(where, f"does not dance: {str(error) or type(error).__name__}", "trial") from error
