"""How well the body restores captures that it has not seen, from their key poses on the counts."""

from collections.abc import Sequence

import numpy as np

from banwu.library.authoring.body.cues import ARMS, CHEST, FEET, PELVIS, SHIFT, paces
from banwu.library.authoring.body.dancing import Groove, danced, size_of
from banwu.library.authoring.body.network import MANNER_SIZE, Weights
from banwu.library.authoring.curves import FEELS, delayed, sprung
from banwu.library.authoring.trunk import CHEST_LAG, sketch
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q

from .captures import CountedCapture
from .lessons import PHRASE, Phrases

AVERAGED = 12  # renditions
METHODS = (
    "the keys alone",
    "the sketch (release 0.1)",
    f"mean of {AVERAGED} renditions",
    "one rendition",
    "sketch and rendition",
)
HEADS = ("pelvis error", "spine error", "pelvis speed", "lean speed")
NARROWEST_STANCE, UPPER_CHEST_HEIGHT = 0.17, 1.2  # metres
_SPEED_GROUPS = [2, 3]  # of `cues.GROUPS`


def report(weights: Weights, captures: Sequence[CountedCapture]) -> None:
    """Errors are mean degrees, and speeds are degrees a second. Each routine counts once."""
    phrases = Phrases.of(captures, every=PHRASE // 2, stride=1)
    routines = np.unique(phrases.routines)
    print(f"{len(phrases)} phrases of {PHRASE} counts, from {len(routines)} routines")
    for title, trunk_is_written in (("Keys of limbs and weight", False), ("Keys of the trunk too", True)):
        figures = np.array([_figures(weights, phrases, index, trunk_is_written) for index in range(len(phrases))])
        means = np.mean([figures[phrases.routines == routine].mean(0) for routine in routines], 0)
        print(f"\n{title:28}", *(f"{head:>13}" for head in HEADS))
        for method, row in zip((*METHODS, "the captures"), means, strict=True):
            print(f"{method:28}", *(f"{figure:13.1f}" for figure in row))


def _figures(weights: Weights, phrases: Phrases, index: int, trunk_is_written: bool) -> list[np.ndarray]:
    """A row of HEADS for each of METHODS, and one for the capture. The network is told nothing of the true trunk."""
    real, written, limbs = phrases.trunks[index], phrases.written[0, index].copy(), phrases.limbs[0, index]
    if not trunk_is_written:
        written[:, SHIFT.stop :] = 0
    tempo = phrases.tempi[index]
    groove = Groove(1, tempo, phrases.has_music[index], size_of(limbs))
    manners = np.random.default_rng(index).standard_normal((AVERAGED, MANNER_SIZE))

    def renditions(trunk: np.ndarray) -> np.ndarray:
        return trunk + danced(weights, trunk, limbs, phrases.beats[index], slice(None), groove, manners)

    sketched, learnt = _sketched(written, limbs), renditions(written)
    restored = written, sketched, learnt.mean(0), learnt, renditions(sketched), real

    def row(trunks: np.ndarray) -> np.ndarray:
        errors = trunks - trunks.mean(-2, keepdims=True) - real
        pelvis, spine = errors[..., PELVIS], errors[..., CHEST] - errors[..., PELVIS] * (1, 0, 1)
        speeds = np.atleast_2d(paces(trunks)).mean(0)[_SPEED_GROUPS] * FRAMES_PER_COUNT * tempo / 60
        return np.degrees([q.length(pelvis).mean(), q.length(spine).mean(), *speeds])

    return [row(trunks) for trunks in restored]


def _sketched(trunk: np.ndarray, limbs: np.ndarray) -> np.ndarray:
    """The trunk with the compiler's sketch, which is all that release 0.1 adds."""
    feel = FEELS["bouncy"]
    feet, wrists = limbs[:, FEET].reshape(-1, 2, 3), limbs[:, ARMS].reshape(-1, 2, 2, 3)[:, :, 1]
    stance = np.maximum(feet[:, 0, :1] - feet[:, 1, :1], NARROWEST_STANCE)
    weight = delayed(np.clip(2 * (trunk[:, :1] - feet[..., :1].mean(1)) / stance, -1, 1), feel.weight_lag)[:, 0]
    hips, chest = sketch(weight, feet[:, 0, 2] - feet[:, 1, 2], wrists + UPPER_CHEST_HEIGHT * q.Y, feel)
    sketched = trunk.copy()
    sketched[:, PELVIS] += np.radians(hips)
    sketched[:, CHEST] += np.radians(hips * (1, 0, 1) + sprung(chest, feel, CHEST_LAG))
    return sketched
