"""Importing one capture: it is fitted to our skeleton, cleaned, counted, cut into moves and tagged."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from banwu.errors import BanwuError
from banwu.library.capture.counted_motion import EASY_SEAMS, ROUGH_SEAMS, CountedMotion
from banwu.library.capture.cutter import Cutter
from banwu.library.capture.request import Request
from banwu.library.capture.tagging import Tagger
from banwu.library.capture.timing import Timing, time_capture
from banwu.library.clip_file import Clip
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q
from banwu.motion.capture import Capture, check_size
from banwu.motion.placing import FARTHEST, expanded, fixed_point
from banwu.motion.retarget.bones import match_bones
from banwu.motion.retarget.cleaning import clean
from banwu.motion.retarget.figure import Figure, figure_of
from banwu.motion.retarget.posing import pose
from banwu.motion.retarget.repair import FPS, is_too_quick, junk_frames, repaired, resampled
from banwu.motion.rig import Rig

ODD_COUNT = 1.4  # times longer or shorter than the usual one, where the music drops or adds beats


@dataclass(frozen=True, eq=False)
class Imported:
    clip: Clip
    figure: Figure  # the source, as it was before it was retargeted
    timing: Timing
    dropped: Counter[str]  # bars that no move has, by the reason
    notes: list[str]


def import_capture(capture: Capture, name: str, request: Request) -> Imported:
    """Raises BanwuError, with a cause that reads on from "cannot be imported: "."""
    try:
        with np.errstate(all="ignore"):  # lost markers are not finite
            figure, skipped, lost, notes = _figure(capture, request)
    except ValueError as error:
        raise BanwuError(str(error)) from error
    timing = time_capture(capture, figure, skipped, request)
    stored, motion = _counted_motion(figure, timing, lost)
    cutter = Cutter(motion, Tagger(name, request, timing, motion))
    for limits in (EASY_SEAMS, ROUGH_SEAMS):
        cutter.cut(limits)
        if any(move.role in ("idle", "fill" if request.duration else "dance") for move in cutter.moves.values()):
            if limits is ROUGH_SEAMS:
                notes.append("it turns or travels throughout, so its seams may show")
            break
    pins = tuple(cutter.pin(wanted) for wanted in request.pins)
    if not cutter.moves:
        reasons = "; ".join(cutter.dropped()) or f"at {len(figure) / FPS:.1f} s, it is shorter than a bar"
        raise BanwuError(f"no part of it can be danced: {reasons}")
    return Imported(
        Clip(stored, tuple(cutter.moves.values()), pins), figure, timing, cutter.dropped(), notes + timing.notes
    )


def _figure(capture: Capture, request: Request) -> tuple[Figure, float, np.ndarray, list[str]]:
    """The repaired figure, the seconds skipped before it, those in which it is lost, and what was done to it."""
    figure = figure_of(capture, match_bones(capture, request.bones), request.fps or capture.fps or FPS)
    notes = [] if request.fps or capture.fps else [f"it states no frame rate, so {FPS} is assumed: give --fps if not"]
    if not request.fps and is_too_quick(figure):
        notes.append(f"no body moves so fast at its stated {figure.fps:g} frames a second, so it was read at half that")
        figure = replace(figure, fps=figure.fps / 2)
    check_size(len(figure), 1, figure.fps)
    junk = junk_frames(figure)
    if junk:
        notes.append(f"its first {junk} frames are no part of the dance" if junk > 1 else "its first frame is a pose")
    mended, lost, spikes = repaired(figure, junk)
    if len(mended) < 2:
        raise ValueError("it is a single pose")
    has_places = np.isfinite(mended.places).all()
    has_turns = mended.turns is None or q.length(mended.turns).min() > 0.5
    if not has_places or not has_turns:
        raise ValueError("one of its joints has no place or no turn that is a number")
    if spikes:
        notes.append(f"spikes were removed from {spikes} frames")
    return mended, junk / figure.fps, lost, notes


def _counted_motion(figure: Figure, timing: Timing, lost: np.ndarray) -> tuple[np.ndarray, CountedMotion]:
    times = timing.frame_times()
    rig = Rig(resampled(pose(figure).values, times * FPS))
    rig.turns[:] = q.unit(rig.turns)
    clean(rig, timing.tempo / 60 * FRAMES_PER_COUNT)
    rig.shift(-np.median(rig.hips[:, ::2], axis=0))
    pace = np.gradient(timing.frame_times(even=True)) * FRAMES_PER_COUNT * timing.tempo / 60
    faults = {
        "markers were lost": ((times[:, None] >= lost[:, 0]) & (times[:, None] <= lost[:, 1] + 1 / FPS)).any(1),
        "it is too far from the rest of the capture": np.abs(rig.hips).max(1) > FARTHEST - 1,
        "its music drops or adds beats": np.abs(np.log(pace)) > np.log(ODD_COUNT),
    }
    stored = fixed_point(rig)
    return stored, CountedMotion.of(expanded(stored), timing.tempo, faults)
