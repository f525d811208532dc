"""Making the starter pack's grooves: many phrases are generated, and the cleanest and most different are kept."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

import msgspec
import numpy as np

from banwu.choreo.dance import FPS
from banwu.choreo.generate.cue import plain_cue
from banwu.choreo.generate.network import network_of
from banwu.choreo.generate.phrases import phrases_for
from banwu.choreo.previews import preview_move
from banwu.library import grooves
from banwu.library.capture.counted_motion import TOUCHING_SHINS
from banwu.library.clip_file import Clip
from banwu.library.measure import TOP_JERK, measure
from banwu.library.move import FRAMES_PER_COUNT, Move, MoveLibrary, Tags
from banwu.library.pack import assemble
from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward, nearest_on
from banwu.motion.legs import solve
from banwu.motion.placing import expanded, fixed_point
from banwu.motion.planting import AIRBORNE
from banwu.motion.retarget.figure import both
from banwu.motion.rig import Rig
from banwu.motion.shins import shin_gaps
from banwu.motion.skeleton import BONE, BONES
from banwu.motion.skimming import travel_in_the_air
from banwu.terms import Style

from ..chance import pick, seeded
from .joining import joined_clips
from .nearest import SAME_BAR, SEEN, bars_of, nearest

TEMPI = (85, 92, 105, 125)  # counts a minute, at which grooves are made; they span the captures'
SIZES = (0.35, 0.5, 0.6)
DRAWS, BEST_OF_A_DRAW = 20, 4  # for each style, tempo and size; and the phrases of each draw that are looked at
KEPT = 2  # of those
SLOWED, HURRIED = 0.82, 1.35  # times its own tempo; a bounce floats if slower, and looks frantic if quicker
KEEPS_UP = 1.2  # times its own tempo, at which a groove must still be clean
FEWEST_STEPS = 4  # in two bars
SPEEDS = 0.42, 0.58  # metres a second of the mean joint; less is a shuffle, and more would outdo the chorus
MOST_LEAN = 0.06, 0.14  # metres on average from the feet to the neck: sideways, and forward or back
FACE, MOST_BESIDE_THE_FACE = 0.25, 0.2  # metres from the head; and the share of the time that a hand is so near
ARM_OUT = 0.36  # metres from shoulder to wrist, sideways
TOUCHING_ARMS = 0.03  # metres between the forearms' axes
FARTHEST = 0.35  # metres from where it starts to where it ends
UNREST = 0.38, 0.95  # the speed on the counts over the mean speed; less is robotic, and more shows no beat
OTHER_STEPS = (
    0.05  # metres RMS from its style's other grooves, by the legs alone, since the network has favourite steps
)
TRUNK_WORTH = 0.5  # metres of footwork that a radian of turning in the pelvis or the back is worth
ARTISTRY = 0.6  # that of a good written move


@dataclass(frozen=True, eq=False)
class _Groove:
    move: Move
    rig: Rig
    places: np.ndarray  # [frames, BONES, 3]
    bars: np.ndarray

    @property
    def legs(self) -> np.ndarray:
        return self.bars * np.array([BONES[bone].endswith(("Leg", "Foot", "Toes")) for bone in SEEN])[:, None]


def make_grooves(written: MoveLibrary, people: MoveLibrary) -> Clip:
    """With the generator of `written`. None has a bar that could be taken for one of the `people`."""
    captured = [np.concatenate([bars_of(people.rig(move), move.counts) for move in people.moves])]
    kept: list[_Groove] = []
    for style, tempo, size in product(grooves.STYLES, TEMPI, SIZES):
        wanted = len(kept) + KEPT
        presentable = filter(_is_presentable, _drafts(written, style, tempo, size))
        for groove in sorted(presentable, key=_appeal, reverse=True):
            is_new = nearest(groove.bars, captured).min() > SAME_BAR
            others = [other.legs for other in kept if style in other.move.styles]
            stands_out = not others or nearest(groove.legs, others).min() > OTHER_STEPS
            if is_new and stands_out and _joins_cleanly(groove):
                kept.append(groove)
            if len(kept) == wanted:
                break
        print(f"{style} at {tempo}, size {size}: {len(kept)} grooves so far", flush=True)
    return joined_clips([Clip(fixed_point(groove.rig), (groove.move,)) for groove in kept])


def _drafts(written: MoveLibrary, style: Style, tempo: float, size: float) -> Iterator[_Groove]:
    rng, cue = seeded(style, tempo, size), replace(plain_cue((grooves.METER, style, "verse"), tempo), size=size)
    dances = [move for move in written.moves if move.role == "dance" and style in move.styles]
    for _ in range(DRAWS):
        previous = written.rig(pick(rng, dances))[:1]
        for phrase in islice(phrases_for(network_of(written), cue, previous, rng), BEST_OF_A_DRAW):
            (draft,), rig = phrase.moves, expanded(phrase.frames)
            travel_in_the_air(rig, rig.soles() > AIRBORNE)
            tags = Tags(
                name=f"{grooves.FAMILY}-{style}-{draft.name[-6:]}",
                family=grooves.FAMILY,
                role="dance",
                meters=draft.meters,
                styles=draft.styles,
                sections=grooves.SECTIONS,
                counts=draft.counts,
                artistry=ARTISTRY,
                own_tempo=tempo,
                tempo=(round(SLOWED * tempo), round(HURRIED * tempo)),
                character="distinct" if size == max(SIZES) else "plain",
            )
            places = forward(solve(rig))[0]
            move = measure(tags, rig, 0, places)
            slowest = max(move.tempo[0], round(60 * SPEEDS[0] / move.vigour))
            move = msgspec.structs.replace(move, tempo=(slowest, move.tempo[1]), window=draft.window)
            yield _Groove(move, rig, places, bars_of(rig, move.counts))


def _is_presentable(groove: _Groove) -> bool:
    """It steps on the counts and near its place, is balanced, and neither hides the face nor makes a cross."""
    move, places = groove.move, groove.places
    hands, shoulders = both(places, "Hand"), both(places, "UpperArm")
    lean = places[:, BONE["neck"], ::2] - groove.rig.between_feet()
    beside_the_face = q.length(hands - places[:, [BONE["head"]]])[..., 0].min(1) < FACE
    arms_out = np.abs(hands - shoulders)[..., 0].min(1) > ARM_OUT
    speeds = q.length(np.gradient(places, axis=0)).mean((1, 2))
    unrest = speeds[FRAMES_PER_COUNT::FRAMES_PER_COUNT].mean() / speeds.mean()
    return bool(
        move.steps >= FEWEST_STEPS
        and np.hypot(*move.travel) < FARTHEST
        and move.tempo[1] >= KEEPS_UP * move.own_tempo
        and SPEEDS[0] < move.vigour * move.own_tempo / 60 < SPEEDS[1]
        and (np.abs(lean.mean(0)) < MOST_LEAN).all()
        and beside_the_face.mean() < MOST_BESIDE_THE_FACE
        and UNREST[0] < unrest < UNREST[1]
        and not arms_out.any()
        and _forearm_gap(places) > TOUCHING_ARMS
    )


def _forearm_gap(places: np.ndarray) -> float:
    """Metres between the two forearms' axes, where they come nearest."""
    elbows, wrists = (both(places, part) - places[:, [BONE["rightLowerArm"]]] for part in ("LowerArm", "Hand"))
    left = elbows[:, :1] + np.linspace(0, 1, 6)[:, None] * (wrists - elbows)[:, :1]
    return float(q.length(left - nearest_on(left, wrists[:, 1:])).min())


def _appeal(groove: _Groove) -> float:
    """A groove is in the feet and the trunk, and repeats itself. A poor draft shuffles and wanders."""
    feet = both(groove.places, "Foot") - groove.places[:, :1]
    hips = both(groove.places, "UpperLeg")
    pelvis_and_back = q.unit(np.stack([hips[:, 0] - hips[:, 1], groove.places[:, BONE["neck"]] - hips.mean(1)], 1))
    footwork, turning = (q.length(np.diff(part, axis=0)).mean() for part in (feet, pelvis_and_back))
    whole_body = (footwork + TRUNK_WORTH * turning) * FRAMES_PER_COUNT / groove.move.vigour
    spread = np.sqrt(groove.bars.var(1).sum(-1).mean())
    unlike_itself = nearest(groove.bars[:1], [groove.bars[1:]])[0] / spread
    return float(whole_body - unlike_itself / 2)


def _joins_cleanly(groove: _Groove) -> bool:
    """Whether no joint jumps and the shins stay apart, when it is danced into its mirror image as fast as it may be."""
    library = assemble(grooves.read_grooves(Clip(fixed_point(groove.rig), (groove.move,))), "")
    (track,) = preview_move(library, groove.move.name, groove.move.tempo[1]).dancers
    places = forward(track)[0]
    jerk = q.length(np.diff(places, 3, axis=0)).max() * FPS**3
    return bool(jerk < TOP_JERK and q.length(shin_gaps(places)).min() > TOUCHING_SHINS)
