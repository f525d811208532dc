"""The box as its own player, through the sound card."""

import queue
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from banwu.errors import BanwuError

BLOCK = 1024  # samples a callback
BUFFER = 4.0  # seconds decoded ahead, for a share that stumbles
REPORT = 0.1  # seconds between reports
LONGEST_LATENCY = 2.0  # seconds; a sound card that claims more is wrong about the time
SILENT_FOR = 10.0  # seconds with no callback, after which the sound card is taken to be gone


def delay_of(times: Any, latency: float) -> float:
    """Seconds until a callback's first sample is heard. Some back ends give the time as zero, or in the past."""
    delay = times.outputBufferDacTime - times.currentTime
    return delay if times.currentTime and 0 < delay < LONGEST_LATENCY else latency


def play_aloud(
    sound: Callable[[int], Iterator[np.ndarray]], report: Callable[[float, float], None], device: str | None = None
) -> None:
    """Play `sound(rate)`, blocks of [2, samples], to its end, and `report(when, position)` of what is being heard."""
    try:
        import sounddevice
    except OSError as error:
        raise BanwuError("playing needs PortAudio: apt install libportaudio2") from error

    ready: deque[np.ndarray] = deque()
    heard: queue.SimpleQueue[tuple[float, float]] = queue.SimpleQueue()
    played = 0

    def fill(out: np.ndarray, _count: int, times: Any, _status: object) -> None:
        nonlocal played
        heard.put((time.monotonic(), played / stream.samplerate - delay_of(times, stream.latency)))
        out[:] = 0
        if ready:  # otherwise the decoder is behind, and the song waits for it
            block = ready.popleft()
            out[: len(block)], played = block, played + len(block)

    try:
        chosen = int(device) if device and device.isdigit() else device
        stream = sounddevice.OutputStream(device=chosen, channels=2, blocksize=BLOCK, latency="high", callback=fill)
        blocks, ahead = _reblocked(sound(round(stream.samplerate))), BUFFER * stream.samplerate / BLOCK
        ready.append(next(blocks))
        all_decoded = len(ready[0]) < BLOCK
        with stream:
            due = 0.0
            while ready or not all_decoded:
                while not all_decoded and len(ready) < ahead:
                    block = next(blocks)
                    ready.append(block)
                    all_decoded = len(block) < BLOCK
                now, position = heard.get(timeout=SILENT_FOR)
                if now >= due:
                    report(now, position)
                    due = now + REPORT
    except (sounddevice.PortAudioError, ValueError, queue.Empty) as error:
        cards = [
            f"{card['index']} {card['name']}" for card in sounddevice.query_devices() if card["max_output_channels"]
        ]
        choice = f"--device takes one of: {'; '.join(cards)}" if cards else "this user can reach none"
        raise BanwuError(f"the sound card cannot play ({str(error) or 'it has stopped'}); {choice}") from error


def _reblocked(blocks: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
    """[BLOCK, 2] each. The last is shorter, and may be empty."""
    rest = np.zeros((0, 2), np.float32)
    for block in blocks:
        rest = np.concatenate([rest, block.T])
        whole = len(rest) - len(rest) % BLOCK
        yield from rest[:whole].reshape(-1, BLOCK, 2)
        rest = rest[whole:]
    yield rest
