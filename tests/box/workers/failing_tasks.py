"""A worker's tasks, for a decoder that some songs hang or crash."""

import signal
import time

from banwu.box.catalogue.catalogue import Outcome
from banwu.box.workers.requests import Heard
from banwu.music.prints.songprint import NO_PRINT


def version():
    return "v1"


def confirm(song):
    song.path.stat()


def examine(song):
    if song.title == "hangs":
        time.sleep(600)
    if song.title == "crashes":
        signal.raise_signal(signal.SIGKILL)
    return Heard(Outcome(song.id, version(), None, b"heard", recording=song.id, printed=NO_PRINT.to_stored()))
