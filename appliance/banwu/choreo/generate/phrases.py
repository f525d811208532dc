"""From the network's drafts to a phrase that can be danced: the best draft, cleaned as a capture would be."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from banwu.choreo.generate.cue import Cue
from banwu.choreo.generate.joints import IS_POSITION, TRACES, from_points, rig_of, traces_of
from banwu.choreo.generate.network import Network
from banwu.choreo.planning.poses import as_vectors, centred, distances
from banwu.fingerprint import fingerprint
from banwu.library.capture.counted_motion import EASY_SEAMS, CountedMotion, danceable_tempi
from banwu.library.clip_file import Clip
from banwu.library.measure import measure
from banwu.library.move import FRAMES_PER_COUNT, Tags, Window
from banwu.motion import quaternion as q
from banwu.motion.blend import ease
from banwu.motion.clearance import arms_inside
from banwu.motion.placing import expanded, fixed_point
from banwu.motion.retarget.cleaning import clean
from banwu.motion.rig import Rig
from banwu.motion.skeleton import CHANNELS
from banwu.terms import BEATS_PER_BAR, METERS, SOFT_STYLES

FAMILY = "generated"
DRAFTS, TRIES = 8, 3  # drawn at once; and how often, before giving up
# The weights by which drafts are ranked.
MUDDLE, SEAM = 60.0, 0.12  # of a metre, and of the distance between two poses
UNRESTED = 7.0
LIFT, SMALL = 4.0, 0.1  # of the logarithm of speed, times the size above this; the clearest drafts are the dullest
HEEL_DIG = np.radians(20)  # of the toes, upward
ARTISTRY = 0.4  # a little under a plain authored move's

_SHAPES = [index for index, name in enumerate(CHANNELS) if name not in ("smile", "mouth")]


def phrases_for(network: Network, cue: Cue, previous: Rig, rng: np.random.Generator) -> Iterator[Clip]:
    """Phrases that can follow the one pose `previous` at the cue's tempo, the best first. They run out."""
    pose = traces_of(centred(previous))[0]
    for _ in range(TRIES):
        drafts = from_points(network.draw(cue, pose, DRAFTS, rng))[:, : cue.frames]
        for draft in drafts[_costs(drafts, cue, previous).argsort()]:
            phrase = finished(rig_of(draft), cue) if np.isfinite(draft).all() else None
            if phrase:
                yield phrase


def _costs(drafts: np.ndarray, cue: Cue, previous: Rig) -> np.ndarray:
    seams = distances(as_vectors(previous), as_vectors(rig_of(drafts[:, 0])))[0]
    lift = (cue.size - SMALL) * np.log(_speeds(drafts).mean(1))
    return MUDDLE * muddle(drafts) + SEAM * seams + UNRESTED * unrest(drafts) - LIFT * lift


def unrest(drafts: np.ndarray) -> np.ndarray:
    """The speed on the counts over the mean speed: a beat is seen where movement stops."""
    speeds = _speeds(drafts)
    return speeds[:, FRAMES_PER_COUNT - 1 :: FRAMES_PER_COUNT].mean(1) / speeds.mean(1)


def _speeds(drafts: np.ndarray) -> np.ndarray:
    return np.abs(np.diff(drafts[..., IS_POSITION], axis=1)).mean(2) + 1e-6


def muddle(drafts: np.ndarray) -> np.ndarray:
    """Metres RMS between where a draft says that its joints are, and where its rotations put them.

    The two agree in a real dance, and part where the network has blurred two dances together.
    """
    said = drafts[:, :: FRAMES_PER_COUNT // 2].reshape(-1, TRACES)
    apart = (traces_of(rig_of(said)) - said)[:, IS_POSITION]
    return np.sqrt(np.square(apart).reshape(len(drafts), -1).mean(1))


def finished(rig: Rig, cue: Cue) -> Clip | None:
    """Nothing, if it cannot be danced."""
    pace = cue.tempo / cue.every
    _sharpen(rig)
    clean(rig, pace / 60 * FRAMES_PER_COUNT)
    rig.shift(-rig.between_feet()[0])
    stored = fixed_point(rig)
    motion = CountedMotion.of(expanded(stored), pace, {})
    if motion.fault(0, cue.steps, EASY_SEAMS) or arms_inside(motion.places).any():
        return None
    tags = Tags(
        name=f"gen-{cue.style}-{cue.section}-{fingerprint([stored.tobytes()])[:6]}",
        family=FAMILY,
        role="dance",
        meters=tuple(meter for meter in METERS if BEATS_PER_BAR[meter] == BEATS_PER_BAR[cue.meter]),
        styles=(cue.style,),
        sections=(cue.section,),
        counts=cue.counts,
        every=cue.every,
        character="tender" if cue.style in SOFT_STYLES else "distinct",  # nothing tells which soft phrases are not
        artistry=ARTISTRY,
        own_tempo=round(cue.tempo, 1),
        tempo=danceable_tempi(cue.tempo),
    )
    move = replace(measure(tags, motion.rig, 0, motion.places), window=Window(0, 0, 0, 0))
    return Clip(stored, (move,)) if move.tempo[1] >= cue.tempo else None


def _sharpen(rig: Rig) -> None:
    """Half a fist and half a point is neither; and a foot that half digs its heel scrapes it in a pivot."""
    rig.channels[:, _SHAPES] = ease(2 * rig.channels[:, _SHAPES] - 0.4)
    rig.channels[:] = rig.channels.clip(0, 1)
    soles, toes_up = rig.soles(), np.arcsin(q.rotate(rig.feet, q.Z)[..., 1].clip(0, 1))
    rig.feet[:] = q.multiply(rig.feet, q.about(q.X, toes_up * (1 - ease(2 * toes_up / HEEL_DIG - 1))))
    rig.balls[..., 1] += soles - rig.soles()
