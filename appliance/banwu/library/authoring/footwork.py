"""The `feet` row: steps, jumps and changes of weight.

A cell is `L.step` or `R.step`, `jump.step` for both feet at once, or `L`, `R` or `both` to move only the weight.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from banwu.library.authoring.curves import Feel, through
from banwu.library.authoring.move_file import Footstep, Names
from banwu.library.authoring.rows import HOLD, Keyframe
from banwu.motion import quaternion as q
from banwu.motion.planting import HEEL_OFF, STEP_SHARE, step_height, step_progress
from banwu.motion.rig import Rig

JUMP_SHARE = 0.62  # of a count, in the air
LONGEST_STEP = 2  # counts; a foot is drawn in slowly through a count that is passed
WEIGHT_SHIFT = 0.72  # share of the weight that `L` and `R` put on that foot
BEHIND_BALLS = 0.10  # metres, of the hips
OUTWARD = (1, -1)


@dataclass(frozen=True)
class Footwork:
    balls: np.ndarray  # [frames, 2, 3]
    turns: np.ndarray  # [frames, 2, 4]
    centre: np.ndarray  # [frames, 3]: where the hips go on the floor, and how far a jump or a rise lifts them
    weight: np.ndarray  # [frames]: 1 on the left foot, -1 on the right


@dataclass(frozen=True)
class _Footprint:
    """Where a foot is from a count on. Places on the floor are complex, z + ix, so that a turn is a product."""

    count: float
    place: complex
    step: Footstep
    lifted: float = 0  # the count on which it set off
    pivot: complex = 0  # the standing foot, which it swings round


def dance_feet(
    keys: list[Keyframe], stance: str, steps: Names[Footstep], facing: np.ndarray, at: np.ndarray, feel: Feel
) -> Footwork:
    """`facing` is in radians, for each of the counts `at`."""

    def heading(count: float | np.ndarray) -> np.ndarray:
        return np.exp(1j * np.interp(count, at, facing))

    start = min([at[0], *(key.count for key in keys)]) - 1
    feet = [[_Footprint(start, _offset(steps[stance], foot) / 2 * heading(start), steps[stance])] for foot in (0, 1)]
    shares, rises, previous = [(start, 0.5, 0j)], np.zeros(len(at)), start
    for key in keys:
        share = shares[-1][1]
        span = min(key.count - previous, LONGEST_STEP if previous > start else 1)
        for name, right in key.parts():
            if name.startswith("jump."):
                step = steps[name.removeprefix("jump.")]
                lifted = key.count - JUMP_SHARE * min(span, 1)
                middle = (feet[0][-1].place + feet[1][-1].place) / 2
                for foot, footprints in enumerate(feet):
                    offset = _offset(step, foot) if step.to else (footprints[-1].place - middle) * 2 / heading(previous)
                    landing = middle + offset.imag / 2 * 1j * heading(key.count)
                    footprints.append(_Footprint(key.count, landing, step, lifted, middle))
                rises += 1.3 * step.arc / 100 * step_height((at - lifted) / (key.count - lifted))
                share = 0.5
            elif name in ("l", "r"):
                share = WEIGHT_SHIFT if (name == "l") != key.mirrored else 1 - WEIGHT_SHIFT
            elif name == "both":
                share = 0.5
            elif name != HOLD:
                step, footprints, other = steps[name], feet[right], feet[not right][-1].place
                if feet[not right][-1].step.lift:
                    raise ValueError(f"{key.cell!r} steps while the other foot is in the air")
                offset = _offset(step, right) * (1 if step.fixed else heading(key.count))
                place = other + offset if step.to else footprints[-1].place
                footprints.append(_Footprint(key.count, place, step, key.count - STEP_SHARE * span, other))
                share = 1 - step.weight if right else step.weight
        shares.append((key.count, share, share * feet[0][-1].place + (1 - share) * feet[1][-1].place))
        previous = key.count

    times, weights, centres = map(np.array, zip(*shares, strict=True))
    carried = through(times, np.stack([centres.imag, centres.real, 2 * weights - 1], 1), at, feel)
    places, lifts, heels, toes_out = np.stack([_path(footprints, at, heading) for footprints in feet], 2)
    rig = Rig.blank(len(at))
    yaw = facing[:, None] + np.radians(toes_out.real) * OUTWARD
    rig.feet[:] = q.from_angles(np.stack([heels.real, yaw, np.zeros_like(yaw)], -1))
    rig.balls[:] = np.stack([places.imag, lifts.real - rig.soles(), places.real], -1)
    behind = -BEHIND_BALLS * heading(at)
    rises += 0.12 * np.sin(np.maximum(heels.real, 0).min(1))
    centre = np.stack([carried[:, 0] + behind.imag, rises, carried[:, 1] + behind.real], 1)
    return Footwork(rig.balls, rig.feet, centre, carried[:, 2])


def _offset(step: Footstep, foot: int) -> complex:
    out, ahead = step.to or (0, 0)
    return complex(ahead, out * OUTWARD[foot]) / 100


def _path(footprints: list[_Footprint], at: np.ndarray, heading: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """[4, frames]: one foot's place, lift, heel angle and turn-out."""
    footprints = [*footprints, replace(footprints[-1], count=at[-1] + 9, lifted=at[-1] + 8)]
    index = np.searchsorted([footprint.count for footprint in footprints], at, "right")
    table = np.array(
        [(p.count, p.lifted, p.step.arc / 100, p.step.lift / 100, p.step.heel, p.step.turn) for p in footprints]
    )
    places, pivots = np.array([(footprint.place, footprint.pivot) for footprint in footprints]).T
    (_, _, _, *before), (lands, lifted, arc, *after) = table[index - 1].T, table[index].T
    share = np.clip((at - lifted) / (lands - lifted), 0, 1)
    progress = step_progress(share)
    lift, heel, turn = (a + (b - a) * progress for a, b in zip(before, after, strict=True))
    # In a turn the foot swings round the standing one with the body, and so never through it.
    pivot = pivots[index]
    leaves, arrives = (places[index - 1] - pivot) / heading(lifted), (places[index] - pivot) / heading(lands)
    place = pivot + (leaves + (arrives - leaves) * progress) * heading(lifted + (lands - lifted) * progress)
    swing = step_height(share) * np.where(before[0] + after[0] > 0, 0.4, 1)  # a kick has a height of its own
    return np.array([place, lift + arc * swing, np.radians(heel) + HEEL_OFF * swing * (arc > 0), turn])
