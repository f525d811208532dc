"""Reading a sound input as the sound comes. It is held in memory for a few seconds at most."""

import itertools
import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from banwu.box.ear.sample_clock import SampleClock
from banwu.box.ear.sound_inputs import SoundInput
from banwu.errors import BanwuError, message_of
from banwu.messages import Message

BLOCK = 0.02  # seconds of sound in one read
CARD_BUFFER = 0.2  # seconds for which a busy box may leave the card unread
LONGEST_BACKLOG = 5.0  # seconds of sound that may wait for the listener; what is older is dropped
STALLED = 2.0  # seconds without a block, after which the card is taken to be gone


@dataclass(frozen=True)
class _Block:
    number: int
    samples: np.ndarray  # [n, channels]
    arrived: float
    overflowed: bool  # the card lost sound before it


class Capture:
    """It reads until its process ends. Errors read on from the input's name."""

    def __init__(self, source: SoundInput) -> None:
        import sounddevice

        self.rate = source.rate
        self.clock = SampleClock()
        self.after_gap = False  # whether sound was lost before the block that was taken last
        self._block_size = round(BLOCK * source.rate)
        self._blocks: queue.Queue[_Block | BanwuError] = queue.Queue()
        self._samples_taken, self._next_number = 0, 0
        try:
            # A callback would need memory that is both writable and executable, which the service's sandbox forbids.
            self._stream = sounddevice.InputStream(
                source.rate, self._block_size, source.index, source.channels, "float32", CARD_BUFFER
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise BanwuError(Message("input_not_opened", message_of(error))) from error
        threading.Thread(target=self._read, name="sound input", daemon=True).start()

    def take(self) -> np.ndarray:
        """Wait for the next block, of float32 [channels, n]."""
        try:
            block = self._blocks.get(timeout=STALLED)
        except queue.Empty:
            raise BanwuError(Message("input_stalled")) from None
        if isinstance(block, BanwuError):
            raise block
        self.after_gap = block.overflowed or block.number != self._next_number
        self._next_number = block.number + 1
        self._samples_taken += len(block.samples)
        self.clock.note(self._samples_taken / self.rate, block.arrived, self.after_gap)
        return block.samples.T

    def _read(self) -> None:
        import sounddevice

        try:
            for number in itertools.count():
                samples, overflowed = self._stream.read(self._block_size)
                if self._blocks.qsize() * BLOCK >= LONGEST_BACKLOG:
                    self._drop_backlog()
                self._blocks.put(_Block(number, samples, time.monotonic(), overflowed))
        except sounddevice.PortAudioError as error:
            self._blocks.put(BanwuError(f"has stopped sending sound: {error}"))

    def _drop_backlog(self) -> None:
        with suppress(queue.Empty):
            while True:
                self._blocks.get_nowait()
