"""The starter moves' speeds and ranges, beside those of real dancers in ../shared."""

import numpy as np

from banwu.choreo.dance import FPS
from banwu.choreo.previews import preview_move
from banwu.library.starter import starter_moves
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE
from banwu.motion.smoothing import blurred
from tests.judging import SHARED, judge

CMU_NAMES = {
    "UpperArm": "Shldr",
    "LowerArm": "ForeArm",
    "Hand": "Hand",
    "UpperLeg": "Thigh",
    "LowerLeg": "Shin",
    "Foot": "Foot",
}
CMU_FPS = {"salsa": 60, "indian": 120}  # the salsa's header is wrong
JUNK_FRAMES = 12
LEG = 0.77  # metres; each dancer is scaled to it
TEMPI = {"lyrical": 75, "tender": 75, "energetic": 124, "rock": 124, "rap": 95}
HEADS = ("hand m/s", "hand p95", "foot m/s", "foot p95", "knee °", "knee p95", "elbow °", "elbow p95", "bob cm")

Joints = dict[str, np.ndarray]  # [frames at FPS, 2 sides, 3]


def main() -> None:
    print(f"{'median over moves or takes':28}", *(f"{head:>9}" for head in HEADS))
    library = starter_moves()
    for style, tempo in TEMPI.items():
        for label in ("verse", "chorus"):
            moves = [m for m in library.moves if m.role == "dance" and m.meters == ("4/4",) and m.tempo[1] >= tempo]
            places = (
                forward(preview_move(library, m.name, tempo).dancers[0])[0]
                for m in moves
                if style in m.styles and label in m.sections
            )
            _row(
                f"{style} {label}, {tempo} BPM",
                [{p: at[:, [BONE["left" + p], BONE["right" + p]]] for p in CMU_NAMES} for at in places],
            )
    for dance, fps in CMU_FPS.items():
        takes = [judge().read_bvh(path)[0] for path in sorted(SHARED.glob(f"data/mocap/cmu/{dance}*.bvh"))]
        if takes:
            _row(f"CMU {dance}", [_resampled(take, fps) for take in takes])


def _resampled(take: Joints, fps: int) -> Joints:
    joints = {part: np.stack([take["l" + name], take["r" + name]], 1)[JUNK_FRAMES:] for part, name in CMU_NAMES.items()}
    leg = np.linalg.norm(
        np.diff([joints[part][0, 0] for part in ("UpperLeg", "LowerLeg", "Foot")], axis=0), axis=1
    ).sum()
    return {part: blurred(places, fps // FPS)[:: fps // FPS] * LEG / leg for part, places in joints.items()}


def _row(name: str, dances: list[Joints]) -> None:
    print(f"{name:28}", *(f"{figure:9.2f}" for figure in np.median([_figures(joints) for joints in dances], 0)))


def _figures(joints: Joints) -> list[float]:
    def speed(places: np.ndarray) -> np.ndarray:
        return FPS * np.linalg.norm(np.diff(places, axis=0), axis=-1)

    def bend(*parts: str) -> np.ndarray:
        bones = np.diff([joints[part] for part in parts], axis=0)
        upper, lower = bones / np.linalg.norm(bones, axis=-1, keepdims=True)
        return np.degrees(np.arccos(np.clip((upper * lower).sum(-1), -1, 1)))

    hips = joints["UpperLeg"].mean(1, keepdims=True)
    limbs = bend("UpperLeg", "LowerLeg", "Foot"), bend("UpperArm", "LowerArm", "Hand")
    series = (speed(joints["Hand"] - hips), speed(joints["Foot"]), *limbs)
    bob = 100 * np.ptp(np.percentile(hips[..., 1], [5, 95]))
    return [*(figure for values in series for figure in (values.mean(), np.percentile(values, 95))), bob]
