"""Lessons as arrays. Most get the arms of other lessons, so that the network learns layers and not whole moves."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from banwu.choreo.generate.joints import FRAMES, MOST_STEPS, POINTS, TRACES, to_points, traces_of
from banwu.choreo.planning.poses import centred
from banwu.library.capture.tagging import BIG
from banwu.library.move import FRAMES_PER_COUNT, MoveLibrary
from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.clearance import keep_arms_clear
from banwu.motion.rig import TURN, UPPER_BONES, Rig, crossfade

from ..chance import pick, seeded
from .lessons import Lesson

OWN_ARMS = 0.05  # the share of written lessons that borrow none
CAPTURES_OWN_ARMS = 0.5  # more, since a person's arms swing with the steps
TURNS = (
    (8,),
    (4, 4),
    (2, 2),
    (2, 2),
    (2, 2),
    (3, 1),
    (2, 4, 2),
)  # steps for which two lenders take turns, round and round
TURNS_IN_THREE = ((6,), (3, 3), (2, 1), (1, 2))
NEAR_TEMPO = 20  # counts a minute, within which lessons lend to each other
RARE = 30  # lessons of one move or captured routine; fewer are not drawn any more often to make up
AT_ONCE = 200  # lessons

_ARMS = [TURN[bone] for bone in UPPER_BONES if bone.endswith(("Shoulder", "Arm", "Hand"))]
_HEAD = [TURN["neck"], TURN["head"]]


@dataclass(frozen=True, eq=False)
class Examples:
    cues: np.ndarray  # [lessons, CUE_SIZE]
    previous: np.ndarray  # [lessons, TRACES]
    points: np.ndarray  # [lessons, TRACES, POINTS], float16
    steps: np.ndarray  # [lessons]
    odds: np.ndarray  # [lessons], of being drawn: a favourite move would crowd out the rest

    def joined(self, other: "Examples", share: float) -> "Examples":
        """With the other examples, which are drawn for a share of the time."""
        arrays = {name: np.concatenate([own, getattr(other, name)]) for name, own in vars(self).items()}
        return Examples(**arrays | {"odds": np.r_[(1 - share) * self.odds, share * other.odds]})


def examples_of(library: MoveLibrary, lessons: Sequence[Lesson]) -> Examples:
    peers = defaultdict(list)
    for lesson in lessons:
        peers[_kind(lesson)].append(lesson)
    rng, points = seeded("arms"), np.empty((len(lessons), TRACES, POINTS), np.float16)
    for first in range(0, len(lessons), AT_ONCE):
        some = lessons[first : first + AT_ONCE]
        rigs = [_varied(library, one, peers[_kind(one)], rng) for one in some]
        joined = Rig(np.concatenate([rig.values for rig in rigs]))
        keep_arms_clear(joined)
        points[first : first + AT_ONCE] = to_points(traces_of(joined).reshape(len(some), FRAMES, TRACES))
    frames, mirrored = np.array([lesson.previous for lesson in lessons]).T
    sources = [lesson.move.family if lesson.move.window else lesson.move.name for lesson in lessons]
    uses = Counter(sources)
    odds = np.array([max(uses[source], RARE) for source in sources]) ** -0.5
    return Examples(
        cues=np.array([lesson.cue.vector() for lesson in lessons]),
        previous=traces_of(centred(library.poses(frames, mirrored == 1))),
        points=points,
        steps=np.array([lesson.cue.steps for lesson in lessons]),
        odds=odds / odds.sum(),
    )


def _kind(lesson: Lesson) -> tuple:
    cue = lesson.cue
    return cue.style, cue.section in BIG, cue.counts, cue.every, round(cue.tempo / NEAR_TEMPO)


def _varied(library: MoveLibrary, lesson: Lesson, peers: list[Lesson], rng: np.random.Generator) -> Rig:
    """A lender is taken on the side on which it was written, or the other, as the lesson is: so arm goes with leg."""
    rig = lesson.rig(library)
    is_captured = lesson.move.window is not None
    if rng.random() < (CAPTURES_OWN_ARMS if is_captured else OWN_ARMS):
        return rig
    first, second = (
        Lesson(peer.cue, peer.move, lesson.mirrored, peer.first_count, peer.previous).rig(library)
        for peer in (peers[index] for index in rng.integers(len(peers), size=2))
    )
    patterns = TURNS if lesson.cue.steps % 3 else TURNS_IN_THREE
    turns = pick(rng, patterns)
    whose = np.resize(np.repeat(np.arange(len(turns)) % 2, turns), MOST_STEPS + 2)
    on_counts = np.r_[whose[sum(turns) - 1], whose[:-1]]  # from the lead-in
    lent = crossfade(first, second, ease(np.interp(np.arange(FRAMES) / FRAMES_PER_COUNT, range(len(whose)), on_counts)))
    bones = _ARMS if is_captured else _HEAD + _ARMS  # a person's head makes up for the sway of the trunk
    rig.turns[:, bones], rig.channels[:] = q.continuous(lent.turns[:, bones]), lent.channels
    return rig
