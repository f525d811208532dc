"""The loop that publishes 60 frames a second. It waits for nothing but its next frame."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from msgspec.structs import replace

from banwu.box.live.celebrating import Celebrating
from banwu.box.live.fades import Fader
from banwu.box.live.scene import Scene
from banwu.box.state.config import Settings
from banwu.motion.track import Track
from banwu.stage import wire
from banwu.stage.outputs import Output, Tick
from banwu.terms import GuestControl

RATE = 60  # frames a second
REPEAT = 1.0  # seconds between repeats of the skeleton and the state
SYNC_TEST_SECONDS, SYNC_TEST_PERIOD = 120.0, 1.0
GAPS_KEPT = 30 * RATE
MOST_TAPS, TAP_SECONDS = 3, 3.0  # guests' taps that the state names at once, and for how long

log = logging.getLogger(__name__)


class FrameLoop:
    def __init__(
        self,
        idle: Track,
        scene_at: Callable[[float], Scene],
        settings: Callable[[], Settings],
        outputs: Sequence[Output],
        celebrating: Celebrating,
    ) -> None:
        self.celebrating = celebrating
        self._outputs, self._scene_at, self._settings, self._idle = outputs, scene_at, settings, idle
        self._fader = Fader(idle)
        self._sync_test: wire.SyncTest | None = None
        self._notice: tuple[wire.Notice | None, float] = None, 0.0  # and until when
        self._taps: tuple[tuple[wire.Tap, float], ...] = ()  # each with until when
        self._gaps: deque[float] = deque([1 / RATE], maxlen=GAPS_KEPT)
        self._skeleton = wire.encode(wire.Skeleton())
        self._state, self._repeat_at, self._seq = wire.State(), 0.0, 0
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name="frames", daemon=True)
        self.started = self.last_frame = time.monotonic()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped = True
        self._thread.join()

    def test_sync(self, on: bool) -> wire.SyncTest | None:
        start = time.monotonic() + SYNC_TEST_PERIOD
        self._sync_test = wire.SyncTest(start, start + SYNC_TEST_SECONDS, SYNC_TEST_PERIOD) if on else None
        return self._sync_test

    def is_testing_sync(self) -> bool:
        test = self._sync_test
        return test is not None and time.monotonic() < test.end

    def give_notice(self, notice: wire.Notice, seconds: float) -> None:
        self._notice = notice, time.monotonic() + seconds

    def show_tap(self, control: GuestControl, value: bool | int | str | None) -> None:
        """It replaces an earlier tap of the same control."""
        number = self._taps[-1][0].number + 1 if self._taps else 0
        others = [(tap, until) for tap, until in self._taps if tap.control != control]
        self._taps = (*others, (wire.Tap(number, control, value), time.monotonic() + TAP_SECONDS))[-MOST_TAPS:]

    def pace(self) -> tuple[float, float]:
        """Frames a second, and the 99th percentile of the gap between them in seconds, over the last half minute."""
        gaps = np.array([*self._gaps.copy(), max(time.monotonic() - self.last_frame, 1 / RATE)])
        return float(1 / gaps.mean()), float(np.sort(gaps)[int(0.99 * len(gaps))])

    def _run(self) -> None:
        due, failing = time.monotonic(), False
        while not self._stopped:
            now = time.monotonic()
            try:
                self._publish(now)
                self._gaps.append(now - self.last_frame)
                self.last_frame, failing = now, False
            except Exception:  # one bad dance must not end the frames for good
                if not failing:
                    log.exception("a frame could not be published")
                self._fader, failing = Fader(self._idle), True
            due = max(due + 1 / RATE, now + 0.5 / RATE)  # after a stall, don't send the missed frames in a burst
            time.sleep(max(due - time.monotonic(), 0))

    def _publish(self, now: float) -> None:
        settings = self._settings()
        offset = settings.offset_ms / 1000
        scene = self._scene_at(now + offset)
        at = scene.reading(now + offset)
        mode, song, dance = scene.mode, scene.song, scene.dance
        if dance and mode == "dancing":
            poses, beat = self._fader.dance(now, dance, scene.reading, offset), wire.beat_at(dance.beats, at)
        else:
            poses, beat = self._fader.idle(now, settings.dancers), None
        poses = self.celebrating.over(poses, now, scene, offset, allowed=scene.is_festive(settings.dancing))
        test, (notice, until) = self._sync_test, self._notice
        state = wire.State(
            mode=mode,
            song=wire.Billing(song.id, song.title, song.artist) if song else None,
            by_ear=scene.by_ear,
            revision=scene.revision,
            avatar=settings.avatar,
            offset_ms=settings.offset_ms,
            sync_test=test if test and now < test.end else None,
            notice=notice if now < until else None,
            taps=tuple(tap for tap, shown_until in self._taps if now < shown_until),
            celebration=self.celebrating.showing(now),
        )
        if dance:
            state = wire.state_at(dance, at, state)
        if not song:
            state = replace(state, section=None)  # music that is danced live has no known form
        frame = wire.Frame(
            seq=self._seq,
            clock=now,
            unix=time.time() - (time.monotonic() - now),
            song=song.id if song else None,
            time=at if song else None,
            rate=scene.reading.rate,
            beat=beat,
            dancers=wire.dancers_of(poses),
        )
        self._seq += 1
        tick = Tick(frame, state, poses, now - self.started, (*self._announcements(now, state), wire.encode(frame)))
        for output in self._outputs:
            output.publish(tick)

    def _announcements(self, now: float, state: wire.State) -> list[bytes]:
        """The state goes out when it changes. It and the skeleton are repeated regularly, and for a new listener."""
        joins = [output.joined() for output in self._outputs]  # each is asked, since asking clears its news
        messages = []
        if any(joins) or now >= self._repeat_at:
            self._repeat_at = now + REPEAT - 1 / RATE
            messages.append(self._skeleton)
        if messages or state != self._state:
            self._state = state
            messages.append(wire.encode(replace(state, clock=now)))
        return messages
