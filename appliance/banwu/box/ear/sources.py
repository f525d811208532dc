"""A listener's moments while no box is running: from a recording, or from a sound input."""

import signal
import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from banwu.box.ear.listening import open_listener
from banwu.box.ear.tasks import next_moments
from banwu.box.songs.audio import sound_of
from banwu.box.workers.process import Worker
from banwu.choreo.brief import Brief
from banwu.ear.moments import Moment
from banwu.errors import BanwuError
from banwu.music.hearing.spectrogram import SAMPLE_RATE


def from_recording(state: Path, brief: Brief, recording: Path) -> Iterator[Moment]:
    listener = open_listener(state, brief)
    for block in sound_of(recording, SAMPLE_RATE):
        yield from listener.feed(block, SAMPLE_RATE)


def from_input(state: Path, brief: Brief, input_name: str) -> Iterator[Moment]:
    """They end at Ctrl+C, with no error. As in the box, a process of its own holds the sound card."""
    interrupted = threading.Event()
    handler_before = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        with closing(Worker(niceness=0)) as process:
            while not interrupted.is_set():
                _, moments = process.call(None, next_moments, state, input_name, brief)
                yield from moments
    except BanwuError as error:
        raise BanwuError(f'the sound input "{input_name}" {error}') from error
    finally:
        signal.signal(signal.SIGINT, handler_before)
