"""The messages that renderers receive, the same over every transport. See docs/wire.md."""

from bisect import bisect_right
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from banwu.choreo.celebration import Occasion
from banwu.choreo.dance import Dance
from banwu.motion.blend import sample
from banwu.motion.skeleton import BONES, CHANNELS, OFFSETS, PARENTS
from banwu.motion.track import Track
from banwu.stage.beats import beat_at
from banwu.stage.lights import IDLE_LIGHTS, Lights, lights_at
from banwu.terms import GuestControl, Meter, Section, Style

VERSION = 1

Mode = Literal["idle", "preparing", "dancing", "paused", "resting", "failed"]
ByEar = Literal["live", "known"]


class Message(Struct, frozen=True, kw_only=True, tag=str.lower):
    v: int = VERSION


class Skeleton(Message, frozen=True, kw_only=True):
    bones: tuple[str, ...] = BONES
    parents: tuple[int, ...] = PARENTS
    offsets: tuple[tuple[float, ...], ...] = tuple(map(tuple, OFFSETS.astype(float).round(4).tolist()))
    channels: tuple[str, ...] = CHANNELS


class Dancer(Struct, frozen=True):
    hips: list[float]
    rotations: list[float]
    channels: list[float]


class Frame(Message, frozen=True, kw_only=True):
    seq: int
    clock: float
    unix: float
    song: str | None
    time: float | None
    rate: float
    beat: float | None
    dancers: list[Dancer]


class LitFrame(Frame, frozen=True, kw_only=True, tag="frame"):
    """A frame of a preview or a video. No state comes with those, so each frame brings its own lights."""

    lights: Lights


class Billing(Struct, frozen=True):
    id: str
    title: str
    artist: str


class SyncTest(Struct, frozen=True):
    start: float
    end: float
    period: float


class Notice(Struct, frozen=True):
    """Words for whoever stands at the television, such as a technician with a USB stick."""

    zh: Annotated[str, Meta(max_length=300)]
    en: Annotated[str, Meta(max_length=300)]
    tone: Literal["working", "done", "failed"]
    progress: Annotated[float, Meta(ge=0, le=1)] | None = None


class Tap(Struct, frozen=True):
    """What a guest has just asked for. It holds no words of the guest's own."""

    number: int
    control: GuestControl
    value: bool | int | str | None


class State(Message, frozen=True, kw_only=True):
    clock: float = 0.0
    mode: Mode = "idle"
    song: Billing | None = None
    by_ear: ByEar | None = None
    revision: int = 0
    style: Style | None = None
    tempo: float | None = None
    meter: Meter | None = None
    section: Section | None = None
    bar: int | None = None
    beat: int | None = None
    beat_in_bar: int | None = None
    lights: Lights = IDLE_LIGHTS
    avatar: str = ""
    offset_ms: int = 0
    sync_test: SyncTest | None = None
    notice: Notice | None = None
    taps: tuple[Tap, ...] = ()
    celebration: Occasion | None = None


encode = msgspec.msgpack.encode


def poses_at(dance: Dance, time: float) -> Track:
    """Every dancer's pose at a time of the song, with one row a dancer."""
    last = len(dance.dancers[0]) - 1
    at = min(max(time * dance.fps, 0.0), last)
    first = max(min(int(at), last - 1), 0)
    pairs = [track[first : first + 2] for track in dance.dancers]
    troupe = Track(
        np.array([pair.rotations for pair in pairs]).swapaxes(0, 1),
        np.array([pair.hips for pair in pairs]).swapaxes(0, 1),
        np.array([pair.channels for pair in pairs]).swapaxes(0, 1),
    )
    return sample(troupe, at - first)


def dancers_of(poses: Track) -> list[Dancer]:
    rotations = poses.rotations.reshape(len(poses), -1)
    return list(map(Dancer, poses.hips.tolist(), rotations.tolist(), poses.channels.tolist()))


def frame_at(dance: Dance, time: float, song: str | None = None) -> LitFrame:
    """A frame of a dance that is not being played: its clock is the song's."""
    return LitFrame(
        seq=round(time * dance.fps),
        clock=time,
        unix=time,
        song=song,
        time=time,
        rate=1.0,
        beat=beat_at(dance.beats, time),
        dancers=dancers_of(poses_at(dance, time)),
        lights=lights_at(dance, time, _section_at(dance, time).label, dancing=True),
    )


def state_at(dance: Dance, time: float, state: State) -> State:
    """Fill in what a dance knows at a time of the song. Beats and pulses are counted only while `state` is dancing."""
    dancing = state.mode == "dancing"
    section = _section_at(dance, time)
    beat = beat_at(dance.beats, time) if dancing else None
    bar, beat_in_bar = (None, None) if beat is None else _place_in_bar(dance, time)
    return msgspec.structs.replace(
        state,
        style=dance.style,
        tempo=dance.tempo,
        meter=dance.meter,
        section=section,
        beat=None if beat is None else int(beat),
        bar=bar,
        beat_in_bar=beat_in_bar,
        lights=lights_at(dance, time, section.label, dancing),
    )


def _section_at(dance: Dance, time: float) -> Section:
    """The first section also covers the time before it."""
    begun = bisect_right(dance.sections, time, key=lambda section: section.start)
    return dance.sections[max(begun - 1, 0)]


def _place_in_bar(dance: Dance, time: float) -> tuple[int, int] | tuple[None, None]:
    """The bar, from 0, and the beat in it, from 1. Before the first downbeat there is neither."""
    bar = bisect_right(dance.downbeats, time) - 1
    if bar < 0:
        return None, None
    beats_since_downbeat = bisect_right(dance.beats, time) - bisect_right(dance.beats, dance.downbeats[bar])
    return bar, beats_since_downbeat + 1
