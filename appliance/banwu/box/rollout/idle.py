"""For how long nobody has used the room."""

import time
from collections.abc import Callable

from banwu.box.ear.input_meter import InputMeter
from banwu.box.live.show import Show
from banwu.stage.outputs import Tick

LONGEST_PAUSE = 3600.0  # seconds after which a paused song has been left behind; some players stay paused at its end
LOST_SONG_SECONDS = 600.0  # for which a song that cannot be found is taken to be sung, if its player says no more


def has_unseen_song(show: Show, meter: InputMeter) -> bool:
    """Whether there is music that the stage does not show: a song that cannot be found, or one with no beat yet."""
    is_heard = meter.status is not None and meter.status.mode != "idle"
    return is_heard or time.monotonic() - show.lost_song_at < LOST_SONG_SECONDS


class IdleWatch:
    """An output of the frame loop, so that it misses no song and no tap, whichever player or phone it came from."""

    def __init__(self, has_unseen_song: Callable[[], bool], clock: Callable[[], float] = time.monotonic) -> None:
        """`has_unseen_song` runs in the frame loop, and must not wait."""
        self._has_unseen_song = has_unseen_song
        self._last_frame = self._last_use = self._last_unpaused = clock()

    def joined(self) -> bool:
        return False

    def publish(self, tick: Tick) -> None:
        frame, state = tick.frame, tick.state
        is_paused = frame.song is not None and not frame.rate
        if not is_paused:
            self._last_unpaused = frame.clock
        has_song = state.mode != "idle" and frame.clock - self._last_unpaused < LONGEST_PAUSE
        if has_song or state.taps or state.sync_test or self._has_unseen_song():
            self._last_use = frame.clock
        self._last_frame = frame.clock

    def seconds(self) -> float:
        """Only time that it has watched counts, so a box that has just started is not idle."""
        return max(self._last_frame - self._last_use, 0.0)
