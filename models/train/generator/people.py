"""The phrases that real people dance in AIST++, as a library of captured moves."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from banwu.errors import BanwuError
from banwu.library import grooves
from banwu.library.capture.counted_motion import EASY_SEAMS, CountedMotion
from banwu.library.capture.importer import import_capture
from banwu.library.capture.request import Request
from banwu.library.clip_file import Clip
from banwu.library.move import Move, MoveLibrary, Tags
from banwu.motion import quaternion as q
from banwu.motion.formats.reading import read_captures
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.motion.placing import expanded, fixed_point, headings
from banwu.motion.rig import BALL, TURN, Rig
from banwu.motion.skeleton import BONE, CHANNEL, SIDES
from banwu.terms import Style

from .joining import joined_clips

RETARGETED, ORIGINAL = "mocap/aistpp-retargeted", "mocap/aistpp-original"
COUNTS, STRIDE = 8, 2  # of a phrase, and from one phrase's start to the next
HELD_OUT = 8  # one routine in so many is only measured on
MOST_TURNED = np.radians(80)  # from the audience; the network would blur a spin into a wobble
LOWEST_HIPS = 0.55  # metres
LEAST_VIGOUR = 0.1  # metres a count; less is an exercise for the neck or chest, which a room would not see
WRIST_LAG, WRIST_GIVE = 2, 0.6  # frames by which a hand trails its forearm, and the share of that turn which it takes
MOST_TOE_DROP = np.radians(25)  # of a foot in the air


@dataclass(frozen=True)
class Genre:
    styles: tuple[Style, ...]
    hands: str = ""  # their shape, which no capture has; by default they are relaxed


GENRES = {
    "gBR": Genre(("rap",)),  # breaking
    "gHO": Genre(("energetic", "rock")),  # house
    "gJB": Genre(("energetic",), "Open"),  # ballet jazz
    "gJS": Genre(("energetic", "rock"), "Open"),  # street jazz
    "gKR": Genre(("rock", "rap"), "Fist"),  # krump
    "gLH": Genre(("rap", "rock", "energetic")),  # LA-style hip-hop
    "gLO": Genre(("rock", "energetic"), "Fist"),  # locking
    "gMH": Genre(("rap", "rock")),  # middle hip-hop
    "gPO": Genre(("rap", "energetic")),  # popping
    "gWA": Genre(("energetic",), "Open"),  # waacking
}


def routine_of(take: str) -> str:
    """From a name such as `gJS_sBM_cAll_d03_mJS3_ch05`. Several people dance each, so a split by take would leak."""
    genre, situation, *_, choreography = take.split("_")
    return f"{genre}_{situation}_{choreography}"


def is_held_out(take: str) -> bool:
    return zlib.crc32(routine_of(take).encode()) % HELD_OUT == 0


def danced_by_people(data: Path, *, held_out: bool = False) -> MoveLibrary:
    """A move's family is its routine."""
    takes = []
    for path in sorted([*(data / RETARGETED).glob("*.npz"), *(data / ORIGINAL).glob("*.npz")]):
        if is_held_out(path.stem) != held_out:
            continue
        try:
            imported = import_capture(read_captures(path)[0], path.stem, Request())
        except BanwuError as error:
            print(f"passed over {path.name}: {error}", flush=True)
            continue
        rig, genre = expanded(imported.clip.frames), GENRES[path.stem[:3]]
        if path.parent == data / RETARGETED:
            _stand_upright(rig)
            _loosen(rig)
        if genre.hands:
            rig.channels[:, [CHANNEL[side + genre.hands] for side in SIDES]] = 1
        motion = CountedMotion.of(rig, imported.timing.tempo, {})
        takes.append(Clip(fixed_point(rig), tuple(_phrases(motion, len(imported.timing.counts), path.stem, genre))))
    return joined_clips(takes).library()


def _phrases(motion: CountedMotion, counts: int, take: str, genre: Genre) -> Iterator[Move]:
    """Those that stay on their feet and face the room. The first count has no lead-in, so none starts on it."""
    for first in range(STRIDE, counts - COUNTS + 1, STRIDE):
        if motion.fault(first, COUNTS, EASY_SEAMS):
            continue
        tags = Tags(
            name=f"{take}-{first}",
            family=routine_of(take),
            role="dance",
            meters=(grooves.METER,),
            styles=genre.styles,
            sections=grooves.SECTIONS,
            counts=COUNTS,
            artistry=0.5,
            own_tempo=round(motion.tempo, 1),
        )
        move = motion.cut(first, tags)
        assert move.window
        rig = motion.rig[move.window.row : move.window.row + move.frame_count]
        faces_the_room = np.cos(headings(rig) - move.window.heading).min() > np.cos(MOST_TURNED)
        stays_up = rig.hips[:, 1].min() > LOWEST_HIPS
        if faces_the_room and stays_up and move.vigour > LEAST_VIGOUR and not motion.is_noise(move):
            yield move


def _stand_upright(rig: Rig) -> None:
    """Some retargeted takes lean to one side throughout, as nobody can. Tilt the body back over the feet."""
    necks = forward(solve(rig))[0][:, BONE["neck"]]
    lean = np.mean(necks[:, 0] - rig.between_feet()[:, 0]) / necks[:, 1].mean()
    rig.turns[:, 0] = q.multiply(q.about(q.Z, np.arctan(lean)), rig.turns[:, 0])
    rig.hips[:, 0] -= lean * rig.hips[:, 1]


def _loosen(rig: Rig) -> None:
    """The retargeted takes bend the back at one joint, and have no turn of wrist or ankle. Give them likely ones."""
    back = [TURN[bone] for bone in ("spine", "chest", "upperChest")]
    bend = q.upright(rig.turns[:, back[0]])
    rig.turns[:, back] = q.about(q.unit(bend[:, :3]), q.angle_between(bend, q.IDENTITY) / len(back))[:, None]

    earlier = np.maximum(np.arange(len(rig)) - WRIST_LAG, 0)
    for side in SIDES:
        forearm = q.multiply(rig.turns[:, TURN[side + "UpperArm"]], rig.turns[:, TURN[side + "LowerArm"]])
        trail = q.upright(q.multiply(q.inverse(forearm), forearm[earlier]))
        rig.turns[:, TURN[side + "Hand"]] = q.unit(q.IDENTITY + WRIST_GIVE * (trail - q.IDENTITY))

    # The toes drop about the ankle, by up to half of the foot's height above the floor.
    drop = np.clip(rig.soles() / 2 / BALL[2], 0, MOST_TOE_DROP)
    ankles = rig.balls - q.rotate(rig.feet, BALL)
    rig.feet[:] = q.multiply(rig.feet, q.about(q.X, drop))
    rig.balls[:] = ankles + q.rotate(rig.feet, BALL)
