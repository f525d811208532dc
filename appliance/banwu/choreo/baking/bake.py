"""Plan → tracks, whole or a piece at a time.

A pose depends on the seconds around it: feet make up what they owe, and dancers make room ahead of time. So a piece
is baked with a margin on either side, which is then cut off, and it fades in from the margin of the piece before.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from banwu.choreo.baking.breath_and_face import enliven
from banwu.choreo.baking.performing import perform
from banwu.choreo.baking.seams import lay_out
from banwu.choreo.baking.stage_limits import pull_back
from banwu.choreo.baking.variation import Performer
from banwu.choreo.dance import FPS
from banwu.choreo.groups.spacing import STRIDE, give_way
from banwu.choreo.plan import Plan
from banwu.errors import BanwuError
from banwu.motion.blend import blend, ease
from banwu.motion.clearance import keep_arms_clear
from banwu.motion.legs import solve
from banwu.motion.planting import plant
from banwu.motion.retarget.cleaning import polish
from banwu.motion.stepping import Steps
from banwu.motion.track import Track

MARGIN = 8 * FPS  # frames; longer than any smoothing reaches, and long enough for each foot to take a step
FADE = FPS // 2  # frames over which a piece takes over from the one before
LONGEST_PIECE = 480.0  # seconds; nearly any song is one piece, and seven dancers take about 200 MB to bake


@dataclass(frozen=True, eq=False)
class Handover:
    """What one dancer takes from one piece into the next."""

    overrun: Track  # frames past the end of the piece; the next piece fades in from the first FADE of them
    owed: np.ndarray  # [2 feet, (x, z)]: the drift not yet made up, on the first frame of the next piece's margin


@dataclass(frozen=True, eq=False)
class Piece:
    frames: range  # of the song, at FPS
    dancers: tuple[Track, ...]  # those frames of each dancer, the lead first
    handovers: tuple[Handover, ...]
    danced: int  # frames in all, up to its end; more than `frames.stop` once a live plan has moved its time 0 forward


def bake(plan: Plan, *, until: float = math.inf, after: Piece | None = None, overrun: int = FADE) -> Piece:
    """Bake the frames from the end of the piece `after`, or from the song's start, up to the time `until`.

    A whole plan has a frame at 0 and one at or after its duration. The plan may have grown or changed since the piece
    before. It should reach a bar past `until`, so that the last move knows what it leads into.
    Each handover keeps `overrun` frames past the piece, as far as its margin reaches.
    """
    first = after.frames.stop if after else 0
    total = frame_count(plan)
    end = total if until >= plan.duration else math.ceil(FPS * until)
    if end <= first:
        raise BanwuError(f"there is nothing to bake from {first / FPS:.2f} s to {min(until, plan.duration):.2f} s")
    window = range(_margin_start(first), min(end + MARGIN, total))
    earlier = dict(enumerate(after.handovers)) if after else {}
    forgotten = after.danced - first if after else 0

    tracks, handovers = [], []
    for dancer, (track, owed) in enumerate(_bake_window(plan, window, earlier, forgotten / FPS)):
        own = track[first - window.start : end - window.start]
        tracks.append(_faded_in(earlier[dancer].overrun, own) if dancer in earlier else own)
        beyond = track[np.arange(end, min(end + overrun, window.stop)) - window.start]
        handovers.append(Handover(beyond, owed[_margin_start(end) - window.start].copy()))
    return Piece(range(first, end), tuple(tracks), tuple(handovers), forgotten + end)


def bake_in_pieces(plan: Plan) -> Iterator[Piece]:
    """The whole plan, in pieces that are short enough for the memory of a small box."""
    piece = None
    while piece is None or piece.frames.stop < frame_count(plan):
        start = piece.frames.stop / FPS if piece else 0.0
        piece = bake(plan, until=start + LONGEST_PIECE, after=piece)
        yield piece


def frame_count(plan: Plan) -> int:
    return math.ceil(FPS * plan.duration) + 1


def _margin_start(frame: int) -> int:
    """On a frame that `give_way` looks at, so that every piece sees the dancers in the same places."""
    return max(frame - MARGIN, 0) // STRIDE * STRIDE


def _bake_window(
    plan: Plan, frames: range, earlier: dict[int, Handover], seconds_before: float
) -> Iterator[tuple[Track, np.ndarray]]:
    """For each dancer, the track, and what the feet owe in each frame of it."""
    laid = [lay_out(plan.library, part, frames, Performer(n, seconds_before)) for n, part in enumerate(plan.parts)]
    places = np.stack([each.rig.hips[:, ::2] for each in laid], 1)
    has_captures = any(plan.library[choice.move].window for choice in plan.parts[0])
    room = give_way([each.rig for each in laid], [each.drift for each in laid])
    if has_captures:
        room = room + pull_back(places[:, 0])[:, None]
    for dancer in range(len(plan.parts)):
        own = laid.pop(0)  # so that each rig is freed as its track is made
        rig = own.rig
        rig.hips[:, ::2] += room[:, dancer]
        owed_at_first = earlier[dancer].owed if dancer in earlier else None
        owed = plant(rig, own.drift + room[:, dancer, None], own.counts, owed_at_first)
        perform(rig, frames, plan, dancer)
        enliven(rig, frames, plan.lyrics, dancer)
        keep_arms_clear(rig)
        if has_captures:
            polish(rig, FPS)
        yield solve(rig), owed


def _faded_in(overrun: Track, track: Track) -> Track:
    frames = min(len(overrun), len(track), FADE)
    if frames == 0:
        return track
    shares = np.arange(1, frames + 1) / (frames + 1)
    fade = blend(overrun[:frames], track[:frames], ease(shares))
    steps = Steps.between(overrun[:1], track[:1])
    if steps:  # the plan has grown, and a dancer has had to make room sooner than was known
        poses = ([each[frame : frame + 1] for each in (fade, overrun, track)] for frame in range(frames))
        fade = Track.joined([steps.under(a, b, c, share) for (a, b, c), share in zip(poses, shares, strict=True)])
    return Track.joined([fade, track[frames:]])
