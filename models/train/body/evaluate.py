"""How well the body restores captures that it has not seen, from their key poses on the counts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from banwu.library.authoring.body.cues import ARMS, CHEST, FEET, PELVIS, SHIFT, paces
from banwu.library.authoring.body.dancing import ENERGY, Pulse, danced
from banwu.library.authoring.body.network import Weights
from banwu.library.authoring.curves import INSIDE, Feel, delayed, sprung
from banwu.library.authoring.trunk import CHEST_HINT, CHEST_LAG, HIPS_HINT, sketch
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q

from .captures import CountedCapture
from .lessons import AT, PHRASE, USUAL_FEEL, Phrase, phrases_of, through_keys

RELEASED_FEEL = replace(USUAL_FEEL, pulse=0.1)  # release 0.1 lingers a little on each count
METHODS = (
    "a plain curve",
    "release 0.1",
    "in-betweens (exact trunk)",
    "and posing",
    "and the sketch (the default)",
    "the captures",
)
HEADS = ("pelvis error", "spine error", "pelvis speed", "lean speed", "correlation")
NARROWEST_STANCE, UPPER_CHEST_HEIGHT = 0.17, 1.2  # metres
_SPEED_GROUPS = [2, 3]  # of `cues.GROUPS`


def report(weights: Weights, captures: Sequence[CountedCapture]) -> None:
    """Errors are mean degrees, and speeds are degrees a second. Each routine counts once."""
    phrases = phrases_of(captures, every=PHRASE / 2)
    routines = np.array([phrase.routine for phrase in phrases])
    print(f"{len(phrases)} phrases of {PHRASE} counts, from {len(set(routines))} routines")
    for title, trunk_is_written in (("Keys of the whole body", True), ("Keys of limbs and weight", False)):
        figures = np.array([_figures(weights, phrase, trunk_is_written) for phrase in phrases])
        means = np.mean([figures[routines == routine].mean(0) for routine in np.unique(routines)], 0)
        print(f"\n{title:28}", *(f"{head:>13}" for head in HEADS))
        for method, row in zip(METHODS, means, strict=True):
            print(f"{method:28}", *(f"{figure:13.2f}" for figure in row))


def _figures(weights: Weights, phrase: Phrase, trunk_is_written: bool) -> list[list[float]]:
    """A row of HEADS for each of METHODS. They are all given the same keys, and nothing else of the capture."""

    def keyed(feel: Feel) -> tuple[np.ndarray, np.ndarray]:
        trunk = phrase.keyed_trunk(feel)
        if not trunk_is_written:
            trunk[:, SHIFT.stop :] = 0
        return trunk, through_keys(phrase.limbs, 1, feel)

    written, limbs = keyed(USUAL_FEEL)

    def with_body(trunk: np.ndarray, energy: float | None) -> np.ndarray:
        return trunk + danced(weights, trunk, limbs, AT, Pulse(1, phrase.tempo, energy), manner=0)

    released = _sketched(*keyed(RELEASED_FEEL), hips_share=1, chest_share=1)
    hinted = _sketched(written, limbs, HIPS_HINT, CHEST_HINT)
    learnt = with_body(written, None), with_body(written, ENERGY), with_body(hinted, ENERGY)
    return [_row(trunk, phrase) for trunk in (written, released, *learnt, phrase.trunk)]


def _row(trunk: np.ndarray, phrase: Phrase) -> list[float]:
    restored, real = _pelvis_and_spine(trunk), _pelvis_and_spine(phrase.trunk)
    errors = q.length(restored - real).mean((0, 2))
    speeds = paces(trunk[INSIDE])[_SPEED_GROUPS] * FRAMES_PER_COUNT * phrase.tempo / 60
    correlation = (restored * real).sum() / (np.linalg.norm(restored) * np.linalg.norm(real) + 1e-9)
    return [*np.degrees(errors), *np.degrees(speeds), correlation]


def _pelvis_and_spine(trunk: np.ndarray) -> np.ndarray:
    """[frames, 2, 3]: their angles about the phrase's own mean pose."""
    centred = trunk[INSIDE] - trunk[INSIDE].mean(0)
    return np.stack([centred[:, PELVIS], centred[:, CHEST] - centred[:, PELVIS]], 1)


def _sketched(trunk: np.ndarray, limbs: np.ndarray, hips_share: np.ndarray | float, chest_share: float) -> np.ndarray:
    """The trunk with shares of the compiler's sketch. Release 0.1 adds the whole of it, and nothing else."""
    feel = USUAL_FEEL
    feet, wrists = limbs[:, FEET].reshape(-1, 2, 3), limbs[:, ARMS].reshape(-1, 2, 2, 3)[:, :, 1]
    stance = np.maximum(feet[:, 0, :1] - feet[:, 1, :1], NARROWEST_STANCE)
    weight = delayed(np.clip(2 * (trunk[:, :1] - feet[..., :1].mean(1)) / stance, -1, 1), feel.weight_lag)[:, 0]
    hips, chest = sketch(weight, feet[:, 0, 2] - feet[:, 1, 2], wrists + UPPER_CHEST_HEIGHT * q.Y, feel)
    sketched = trunk.copy()
    sketched[:, PELVIS] += np.radians(hips_share * hips)
    sketched[:, CHEST] += np.radians(hips_share * hips + sprung(chest_share * chest, feel, CHEST_LAG))
    return sketched
