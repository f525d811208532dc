"""The `fill` and `fill-greedy` selectors: a section is filled with timed clips, joined by bi-arcs."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from banwu.choreo.dance import FPS
from banwu.choreo.plan import Choice, lay
from banwu.choreo.planning.grid import Passage
from banwu.choreo.planning.poses import pose_vectors, standard_pose
from banwu.choreo.planning.repertoire import Repertoire
from banwu.choreo.selectors.fewest_clips import fill_exactly, fill_greedily, share_frames
from banwu.choreo.selectors.routines import Offer, offer_clips

ARTISTRY = 2.0  # pose distance that a whole point of artistry is worth


def select_fill(
    repertoire: Repertoire,
    passage: Passage,
    span: range,
    past: Sequence[Choice],
    heard: Sequence[Passage],
    *,
    exact: bool,
) -> list[Choice]:
    slots = passage.slots[span.start : span.stop]
    seconds = slots[-1].end - slots[0].start
    offer = offer_clips(repertoire, passage)
    order = _choose(offer, max(seconds, 1), _last_pose(repertoire, past), exact)
    clips = [offer.clips[index] for index in order]

    durations = np.array([clip.duration for clip in clips])
    gaps = np.linalg.norm(offer.lasts[order] - [*offer.firsts[order[1:]], standard_pose()], axis=1)
    seams = share_frames(max(round(FPS * (seconds - durations.sum())), 0), gaps)
    starts = slots[0].start + np.cumsum([0, *(durations + seams / FPS)])
    # Where there is a beat, each clip is warped onto the bars nearest its own start and end.
    lines = np.array([*(slot.start for slot in slots), slots[-1].end])
    bars = span.start + np.abs(lines - starts[:, None]).argmin(1)

    choices = []
    for n, (index, clip) in enumerate(zip(order, clips, strict=True)):
        free = starts[n] + np.arange(clip.counts) * min(clip.duration, seconds) / clip.counts
        counts = passage.counts(bars[n], bars[n + 1]) if passage.steady else tuple(free.round(4).tolist())
        first, last = offer.from_standard[index].tolist()
        figures = {"artistry": clip.artistry, "first": first, "last": last, "seam": gaps[n], "frames": seams[n]}
        costs = {name: round(float(figure), 3) for name, figure in figures.items()}
        laid = lay(clip.links, counts, f"clip {clip.key}")
        if laid:
            choices += [*laid[:-1], replace(laid[-1], biarc=True, costs=costs)]
    return choices


def _choose(offer: Offer, seconds: float, pose: np.ndarray, exact: bool) -> list[int]:
    """Clips in dancing order. A section too long for its clips draws on them again."""
    durations = np.array([clip.duration for clip in offer.clips])
    # Any seam is at most its two poses' distances from the standard pose, so that bound can be summed clip by clip.
    penalties = offer.from_standard.sum(1) - ARTISTRY * np.array([clip.artistry for clip in offer.clips])
    order: list[int] = []
    while not order or seconds > 1:
        among = np.array(fill_exactly(seconds, durations, penalties)) if exact else np.arange(len(durations))
        taken = among[fill_greedily(seconds, durations[among], offer.firsts[among], offer.lasts[among], pose)]
        order += taken.tolist()
        seconds, pose = seconds - durations[taken].sum(), offer.lasts[order[-1]]
    return order


def _last_pose(repertoire: Repertoire, past: Sequence[Choice]) -> np.ndarray:
    if not past:
        return standard_pose()
    library, last = repertoire.library, past[-1]
    return pose_vectors(library, [library[last.move]], [last.last_count], [last.mirrored])[0]
