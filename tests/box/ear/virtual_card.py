"""A sound card made of ALSA's file plug-in and a pipe, which a thread fills in real time."""

import fcntl
import os
import struct
import termios
import threading
import time

import numpy as np

from banwu.box.ear import capture

RATE = 44_100  # what PortAudio chooses for a device that takes any rate
BLOCK = round(capture.BLOCK * RATE)  # the plug-in reads once for each block, so each must be in the pipe whole
MOST_UNREAD = RATE * 2 * 4  # bytes: one second


class VirtualCard:
    """It sends silence while it has nothing to play. `speed` is how fast its clock runs against the box's."""

    def __init__(self, folder, name="line_in", speed=1.0):
        self._name, self._speed = name, speed
        self._pipe_path, self._config = folder / "line.pipe", folder / "alsa.conf"
        self.environment = os.environ | {"ALSA_CONFIG_PATH": str(self._config)}
        os.mkfifo(self._pipe_path)
        self._pipe = os.open(self._pipe_path, os.O_RDWR)
        fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, 2 * MOST_UNREAD)
        self._sound, self._played = np.zeros((0, 2), np.float32), 0
        self._started, self._closed = 0.0, False
        self._lock, self._thread = threading.Lock(), threading.Thread(target=self._send)
        self.unplug()

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closed = True
        self._thread.join()
        os.close(self._pipe)

    def plug_in(self, other_cards=0):
        """Other cards are listed before it, and so change its number."""
        others = "".join(f"pcm.another_{number} {{ type null }}\n" for number in range(other_cards))
        card = f'type file slave.pcm {{ type null }} file "/dev/null" infile "{self._pipe_path}" format raw'
        self._config.write_text(f"{others}pcm.{self._name} {{ {card} }}\npcm.default {{ type null }}\n")
        self._plugged_in = True

    def unplug(self):
        self._config.write_text("pcm.default { type null }\n")
        self._plugged_in = False

    def play(self, samples, rate):
        """Start a sound of int16 [samples, 2], in place of any other."""
        times = np.arange(round(len(samples) * RATE / rate)) * rate / RATE
        channels = [np.interp(times, np.arange(len(samples)), channel / 32768) for channel in samples.T]
        with self._lock:
            self._sound, self._played = np.column_stack(channels).astype(np.float32), 0
        while not self._played:
            time.sleep(0.01)

    def stop(self):
        with self._lock:
            self._sound = self._sound[:0]

    def position_at(self, clock):
        """Seconds into the sound at a time of the steady clock."""
        return (clock - self._started) * self._speed

    def _send(self):
        due = time.monotonic()
        while not self._closed:
            block = np.zeros((BLOCK, 2), np.float32)
            with self._lock:
                part = self._sound[self._played : self._played + BLOCK]
                if len(part) and not self._played:
                    self._started = due
                block[: len(part)] = part
                self._played += len(part)
            due += BLOCK / RATE / self._speed
            time.sleep(max(due - time.monotonic(), 0))
            (unread,) = struct.unpack("i", fcntl.ioctl(self._pipe, termios.FIONREAD, bytes(4)))
            if self._plugged_in and unread < MOST_UNREAD:
                os.write(self._pipe, block.tobytes())
