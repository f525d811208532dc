"""The frames while twenty guests tap at once, as a ZeroMQ subscriber gets them."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from scripts.benchmarks.timing import heading, row, scratch
from tests.guests import WITH_GUESTS, Phone
from tests.running_box import RunningBox, running_box
from tests.songs import write_song

GUESTS, SECONDS = 20, 10
BETWEEN_TAPS = 0.5  # seconds, for each guest


def main() -> None:
    with scratch() as folder:
        (folder / "songs").mkdir()
        write_song(folder / "songs/song.wav", seconds=120)
        with running_box(folder, settings=WITH_GUESTS) as box, ThreadPoolExecutor(GUESTS) as guests:
            song = box.dance("song.wav")["id"]
            phones = [Phone(box.get("/api/party")["url"]) for _ in range(GUESTS)]
            heading("Frames", "a second", "99th percentile gap")
            row("nobody taps", *_pace(box))
            tapping = guests.map(partial(_tap_away, song), phones, range(GUESTS))
            pace = _pace(box)
            row(f"{GUESTS} guests, {sum(tapping)} taps", *pace)


def _tap_away(song: str, phone: Phone, guest: int) -> int:
    """Returns how many taps were taken."""
    taps: list[tuple[str, dict[str, object]]] = [
        ("take", {"song": song}),
        ("dancers", {"dancers": 1 + guest % 7}),
        ("cheer", {}),
    ]
    taken = 0
    with phone:
        for turn in range(round(SECONDS / BETWEEN_TAPS)):
            control, body = taps[(guest + turn) % len(taps)]
            taken += phone.refusal(control, **body) is None
            time.sleep(BETWEEN_TAPS)
    return taken


def _pace(box: RunningBox) -> tuple[str, str]:
    with box.subscribe() as stage:
        clocks = [stage.next("frame")["clock"]]
        while clocks[-1] - clocks[0] < SECONDS:
            clocks.append(stage.next("frame")["clock"])
    gaps = np.diff(clocks)
    return f"{1 / gaps.mean():.1f}", f"{1000 * np.percentile(gaps, 99):.0f} ms"
