"""The VRM avatars that an operator has added, here or on the hub."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from banwu.box.songs.locator import Missing
from banwu.box.state.json_file import JsonFile
from banwu.errors import BanwuError
from banwu.files import locked, make_folder, replacing
from banwu.messages import Message
from banwu.motion.formats.glb_header import JSON_START, GlbHeader
from banwu.stage.portrait import REFUSED

LARGEST = 100 << 20  # bytes
LARGEST_JSON = 8 << 20  # bytes; a rich avatar's description is under 1 MB
MOST = 50
MOST_REMOVED = 1000  # that are remembered, for rooms that were switched off at the time
LONGEST_LOADING = 60  # seconds; a rich avatar takes a few on a small box
ID_DIGITS, LONGEST_NAME = 16, 100


class Avatar(Struct, frozen=True):
    id: str
    name: str
    vrm: Literal["0", "1"]
    bytes: int


class AvatarHistory(Struct, frozen=True):
    """What a hub and its rooms need besides the files."""

    removed: tuple[str, ...] = ()  # the ids of those that somebody has removed on this box
    from_hub: tuple[str, ...] = ()
    lead: str | None = None  # on a hub, once somebody has chosen one


class _Resource(Struct):
    uri: str = "data:"


class _Vrm(Struct):
    humanoid: dict[str, Any]
    meta: dict[str, Any] = {}


class _Extensions(Struct):
    VRM: _Vrm | None = None
    VRMC_vrm: _Vrm | None = None


class _Gltf(Struct):
    extensions: _Extensions = msgspec.field(default_factory=_Extensions)
    buffers: list[_Resource] = []
    images: list[_Resource] = []


class Avatars:
    """The daemon and its workers may both change them."""

    def __init__(self, state: Path) -> None:
        self._folder = state / "avatars"
        self.index_file = state / "avatars.json"
        self._index = JsonFile(self.index_file, dict[str, Avatar])
        self._history = JsonFile(self._folder / "history.json", AvatarHistory)

    def all(self) -> list[Avatar]:
        return list(self._load().values())

    def has(self, id: str) -> bool:
        return id in self._load() and (self._folder / f"{id}.vrm").is_file()

    def history(self) -> AvatarHistory:
        return self._history.load()

    def file(self, id: str) -> Path:
        if not self.has(id):
            raise Missing(Message("avatar_unknown", id=id[:40]))
        return self._folder / f"{id}.vrm"

    def picture(self, id: str) -> Path:
        """An avatar that has no picture, as after a restore, gets one now."""
        picture = self.file(id).with_suffix(".png")
        if not picture.is_file():
            with self._changing(), self.file(id).open("rb") as file:
                if not picture.is_file():
                    _store(picture, _load_and_draw(file))
        return picture

    def add(self, upload: IO[bytes], name: str = "", from_hub: bool = False) -> Avatar:
        """The same file added twice is one avatar."""
        size = upload.seek(0, 2)
        vrm, own_name = _describe(upload, size)
        upload.seek(0)
        id = hashlib.file_digest(upload, "sha256").hexdigest()[:ID_DIGITS]  # type: ignore[call-overload]
        avatar = Avatar(id, (name.strip() or own_name or id)[:LONGEST_NAME], vrm, size)
        with self._changing():
            index = self._load() | {id: avatar}
            if len(index) > MOST:
                raise BanwuError(Message("too_many_avatars", most=MOST))
            picture = _load_and_draw(upload)
            history = self._history_without([id])
            self._keep_history(replace(history, from_hub=(*history.from_hub, id)) if from_hub else history)
            upload.seek(0)
            with replacing(self._folder / f"{id}.vrm") as scratch, scratch.open("wb") as file:
                shutil.copyfileobj(upload, file)
            _store(self._folder / f"{id}.png", picture)
            self._index.save(index)
        return avatar

    def remove(self, id: str) -> None:
        self.file(id)
        with self._changing():
            self._delete(id)
            history = self._history_without([id])
            self._keep_history(replace(history, removed=(*history.removed, id)[-MOST_REMOVED:]))

    def follow_removals(self, removed_on_hub: Collection[str]) -> None:
        """Those that came from the hub go. Should it add one of them again, the room takes it again."""
        history = self.history()
        concerned = {*history.from_hub, *history.removed} & set(removed_on_hub)
        if concerned:
            with self._changing():
                for id in concerned.intersection(self.history().from_hub):
                    self._delete(id)
                self._keep_history(self._history_without(concerned))

    def note_lead(self, id: str) -> None:
        """A new hub's default is no choice, and must not undo the one that its rooms have."""
        if id != (self.history().lead or ""):
            with self._changing():
                self._keep_history(replace(self.history(), lead=id))

    def _delete(self, id: str) -> None:
        for suffix in ("png", "vrm"):
            (self._folder / f"{id}.{suffix}").unlink(missing_ok=True)
        self._index.save({key: avatar for key, avatar in self._load().items() if key != id})

    def _history_without(self, ids: Collection[str]) -> AvatarHistory:
        history = self.history()
        removed, from_hub = (tuple(id for id in each if id not in ids) for each in (history.removed, history.from_hub))
        return replace(history, removed=removed, from_hub=from_hub)

    def _keep_history(self, history: AvatarHistory) -> None:
        if history != self.history():
            self._history.save(history)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        make_folder(self._folder)
        with locked(self._folder):
            yield

    def _load(self) -> dict[str, Avatar]:
        """An avatar that the index has lost is still there, under the name that its own file gives it."""
        index = self._index.load()
        for path in sorted(self._folder.glob(f"{'[0-9a-f]' * ID_DIGITS}.vrm")):
            if path.stem not in index:
                with suppress(OSError, BanwuError), path.open("rb") as file:
                    size = path.stat().st_size
                    vrm, name = _describe(file, size)
                    index[path.stem] = Avatar(path.stem, (name or path.stem)[:LONGEST_NAME], vrm, size)
        return index


def _store(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def _load_and_draw(vrm: IO[bytes]) -> bytes:
    """An open file's picture as a PNG. A process of its own makes it, so that no file can stall or bloat the show."""
    vrm.seek(0)
    command = [sys.executable, "-P", "-m", "banwu.stage.portrait"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
    try:
        done = subprocess.run(command, input=vrm.read(), capture_output=True, timeout=LONGEST_LOADING, env=environment)
    except subprocess.TimeoutExpired as error:
        raise BanwuError(Message("vrm_slow", seconds=LONGEST_LOADING)) from error
    if done.returncode == REFUSED:
        raise BanwuError(Message("vrm_not_shown", text=done.stdout.decode(errors="replace")))
    if done.returncode != 0:
        raise BanwuError(Message("vrm_not_loaded"))
    return done.stdout


def _describe(upload: IO[bytes], size: int) -> tuple[Literal["0", "1"], str]:
    """The file's VRM version and its own name. Raises BanwuError where the stage could not show it."""
    upload.seek(0)
    header = GlbHeader.parse(upload.read(JSON_START).ljust(JSON_START))
    if not header.is_valid:
        raise BanwuError(Message("vrm_none"))
    if header.file_length > size:
        raise BanwuError(Message("vrm_cut_short"))
    if header.json_length > LARGEST_JSON:
        raise BanwuError(Message("vrm_description_large", megabytes=LARGEST_JSON >> 20))
    try:
        gltf = msgspec.json.decode(upload.read(header.json_length).rstrip(b"\0"), type=_Gltf)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BanwuError(Message("vrm_damaged", text=error)) from error
    vrm = gltf.extensions.VRMC_vrm or gltf.extensions.VRM
    if vrm is None or not vrm.humanoid.get("humanBones"):
        raise BanwuError(Message("vrm_no_humanoid"))
    if not all(resource.uri.startswith("data:") for resource in gltf.buffers + gltf.images):
        raise BanwuError(Message("vrm_not_whole"))
    name = str(vrm.meta.get("name") or vrm.meta.get("title") or "")
    return ("1" if gltf.extensions.VRMC_vrm else "0"), name
