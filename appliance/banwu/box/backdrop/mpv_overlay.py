"""Laying the stage's pictures over mpv's own, which mpv goes on showing whatever becomes of the box."""

import os
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct

from banwu.box.players.mpv_socket import Mpv
from banwu.box.problems import Monitor
from banwu.box.upkeep.chores import Chore
from banwu.errors import BanwuError
from banwu.messages import Message

T = TypeVar("T")
Layer = Literal["dancers", "words"]
# The last of mpv's 64, since other programs count up from 0. A higher one is drawn over a lower one.
OVERLAY_IDS: dict[Layer, int] = {"dancers": 62, "words": 63}
PIXEL_BYTES = 4
WIDEST, TALLEST = 4096, 2160  # pixels of the largest screen
LARGEST_PICTURE = WIDEST * TALLEST * PIXEL_BYTES
STALE = 4.0  # seconds without a new picture, after which a layer is taken off
TIMEOUT = 10.0  # seconds for mpv's reply
# mpv reads each picture from a file. This folder is in memory, and is the same inside the service's sandbox.
SHARED_MEMORY = Path("/dev/shm")


class Window(Struct, frozen=True):
    width: int
    height: int


@dataclass(frozen=True)
class Cutout:
    """Rows of premultiplied BGRA pixels, and where their top left corner goes in the window."""

    pixels: bytes
    left: int
    top: int
    width: int

    def __post_init__(self) -> None:
        if len(self.pixels) % (self.width * PIXEL_BYTES):
            raise BanwuError(Message("overlay_invalid", width=self.width))

    @property
    def height(self) -> int:
        return len(self.pixels) // (self.width * PIXEL_BYTES)


NOTHING = Cutout(b"", left=0, top=0, width=1)


class MpvOverlay:
    """Any thread may call it. It connects when it is first needed, and again after mpv has been away."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._mpv: Mpv | None = None
        self._shown_at: dict[Layer, float] = {}
        self._lock = threading.Lock()

    def show(self, layer: Layer, cutout: Cutout) -> Window | None:
        """Replace the layer, or remove it if the cutout is empty. Returns mpv's window, or None if it has none."""

        def exchange(mpv: Mpv) -> Window | None:
            if cutout.pixels:
                _add(mpv, layer, cutout)
                self._shown_at[layer] = time.monotonic()
            else:
                mpv.run(("overlay-remove", OVERLAY_IDS[layer]))
            has_window, width, height = mpv.get("vo-configured", "osd-width", "osd-height")
            return Window(int(width), int(height)) if has_window and width and height else None

        if not cutout.pixels:
            self._shown_at.pop(layer, None)  # even if mpv is away
        return self._with_mpv(exchange)

    def clear(self) -> None:
        """Remove every layer, whoever has put it there."""
        for layer in OVERLAY_IDS:
            self.show(layer, NOTHING)

    def chore(self) -> Chore:
        return Chore("mpv overlay", self._remove_if_stale, Monitor("overlay_failing"))

    def close(self) -> None:
        """A dancer who was left behind would stand frozen over the song."""
        if self._shown_at:
            self.clear()
        with self._lock:
            self._hang_up()

    def _remove_if_stale(self) -> None:
        for layer, shown_at in self._shown_at.copy().items():
            if time.monotonic() - shown_at > STALE:
                self.show(layer, NOTHING)

    def _with_mpv(self, work: Callable[[Mpv], T]) -> T | None:
        """None while mpv is away, which the player's adapter reports."""
        with self._lock:
            with suppress(OSError, ValueError):
                if not self._mpv:
                    self._mpv = Mpv(self._address, TIMEOUT)
                    self._mpv.run(("disable_event", "all"))
                return work(self._mpv)
            self._hang_up()
            return None

    def _hang_up(self) -> None:
        if self._mpv:
            self._mpv.close()
        self._mpv = None


def _add(mpv: Mpv, layer: Layer, cutout: Cutout) -> None:
    """mpv has copied the pixels by the time it replies."""
    with tempfile.NamedTemporaryFile(prefix="banwu-", dir=SHARED_MEMORY if SHARED_MEMORY.is_dir() else None) as file:
        os.fchmod(file.fileno(), 0o644)  # mpv runs as another user
        file.write(cutout.pixels)
        file.flush()
        layout = ("bgra", cutout.width, cutout.height, cutout.width * PIXEL_BYTES)
        mpv.run(("overlay-add", OVERLAY_IDS[layer], cutout.left, cutout.top, file.name, 0, *layout))
