"""The dance that a room would have seen, from a listener's moments and through the box's own clock and fades."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby

import numpy as np
from msgspec.structs import replace

from banwu.box.live.clock import Clock, Reading
from banwu.box.live.fades import INTO_DANCE, Fader
from banwu.box.live.now_playing import NowPlaying
from banwu.choreo import previews
from banwu.choreo.dance import FPS, Dance
from banwu.choreo.plan import Choice, all_within, joined
from banwu.ear.moments import MOMENTS_A_SECOND, Beat, LiveDance, Moment
from banwu.motion.track import Track
from banwu.stage.wire import State, state_at
from banwu.terms import STYLES, Label, Meter, Section, Style

FRAMES_A_MOMENT = FPS // MOMENTS_A_SECOND
RESTING: Label = "interlude"  # the section in which nobody dances


class RoomView:
    def __init__(self, dancers: int, dance_of: Callable[[str], Dance | None]) -> None:
        """`dance_of` gives a known song's dance, or None where the dancers rest through it."""
        self._dancers, self._dance_of = dancers, dance_of
        self._fader, self._clock = Fader(previews.idle()), Clock()
        self._song: str | None = None
        self._song_dance: Dance | None = None
        self._takeover = 0.0  # when the known song's dance replaces the live one
        self._live: LiveDance | None = None
        self._poses: list[Track] = []  # for each 0.1 s, [frames × dancers]
        self._labels: list[Label] = []  # for each 0.1 s
        self._kinds: Counter[tuple[Style, Meter]] = Counter()
        self._beats: list[Beat] = []
        self._parts: list[list[Choice]] = [[] for _ in range(dancers)]  # the counts that each has danced
        self._watch(0.0, None)

    def follow(self, moment: Moment) -> None:
        """Add the frames from this moment until the next."""
        self._beats += moment.beats
        self._watch(moment.time, self._on_stage(moment))

    def dance(self) -> Dance:
        """It has the promised beats, and the style and meter that were danced for longest."""
        poses = Track.joined(self._poses)
        duration = (len(poses) // self._dancers - 1) / FPS
        beats = [beat for beat in self._beats if beat.time <= duration]
        times = [beat.time for beat in beats]
        style, meter = self._kinds.most_common(1)[0][0] if self._kinds else (STYLES[0], "4/4")
        return Dance(
            duration=duration,
            fps=FPS,
            dancers=tuple(poses[dancer :: self._dancers] for dancer in range(self._dancers)),
            tempo=60 / float(np.median(np.diff(times))) if len(times) > 1 else 0.0,
            meter=meter,
            style=style,
            beats=tuple(times),
            downbeats=tuple(beat.time for beat in beats if beat.count == 1),
            sections=self._sections(duration),
            lyrics=(),
            plan=tuple(choice for part in self._parts if part for choice in joined(part, duration)),
        )

    def _on_stage(self, moment: Moment) -> tuple[Dance, Reading] | None:
        self._live = None if moment.mode == "idle" else moment.live_dance or self._live
        if moment.barred:
            return None
        if moment.song is None:
            self._song = None
            return self._live_on_stage(moment.time)

        is_new = moment.song != self._song
        if is_new:
            self._song, self._song_dance, self._clock = moment.song, self._dance_of(moment.song), Clock()
        dance = self._song_dance
        if dance is None:
            return None
        self._clock.report(moment.time, moment.position, True, moment.rate)
        reading = self._clock.reading
        position = reading(moment.time)
        if is_new:  # as in the box, the song's own dance takes over on a bar line
            self._takeover = moment.time + (NowPlaying(dance=dance).next_bar(position) - position) / reading.rate
        live = self._live_on_stage(moment.time)
        if live and moment.time < self._takeover:
            return live
        return (dance, reading) if position < dance.duration else None

    def _live_on_stage(self, now: float) -> tuple[Dance, Reading] | None:
        live = self._live
        if live is None or now > live.start + live.dance.duration - INTO_DANCE:
            return None
        return live.dance, Reading(at=live.start, rate=1.0)

    def _watch(self, start: float, on_stage: tuple[Dance, Reading] | None) -> None:
        times = (start + np.arange(FRAMES_A_MOMENT) / FPS).tolist()
        if not on_stage:
            self._poses.append(Track.joined([self._fader.idle(now, self._dancers) for now in times]))
            self._labels.append(RESTING)
            return
        dance, reading = on_stage
        self._poses.append(Track.joined([self._fader.dance(now, dance, reading, 0.0) for now in times]))
        section = state_at(dance, reading(start), State()).section
        self._labels.append(section.label if section else RESTING)
        self._kinds[dance.style, dance.meter] += 1
        position = reading(start)
        for choice in all_within(dance.plan, position, reading(start + 1 / MOMENTS_A_SECOND)):
            counts = tuple(start + (count - position) / reading.rate for count in choice.counts)
            self._note(replace(choice, counts=counts))

    def _note(self, danced: Choice) -> None:
        """Add a count or two to a dancer's part: to the last choice, where they carry that on."""
        part = self._parts[danced.dancer]
        last = part[-1] if part else None
        if last and (last.move, last.mirrored) == (danced.move, danced.mirrored):
            if danced.first_count == last.last_count:  # the clock has been set back over it
                return
            if danced.first_count == last.last_count + 1:
                part[-1] = replace(last, counts=last.counts + danced.counts)
                return
        part.append(danced)

    def _sections(self, duration: float) -> tuple[Section, ...]:
        sections: list[Section] = []
        moments = 0
        for label, run in groupby(self._labels):
            start = moments / MOMENTS_A_SECOND
            moments += len(list(run))
            sections.append(Section(start, min(moments / MOMENTS_A_SECOND, duration), label, len(sections)))
        return tuple(sections)
