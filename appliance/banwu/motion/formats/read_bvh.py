"""BVH as any tool writes it."""

import re
from dataclasses import dataclass, field

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import Capture, articulate, check_size, repeated_pose
from banwu.motion.formats.frame_rate import frame_rate
from banwu.text import encoding_of

HEAD = 1 << 18  # bytes that tell the encoding: the names of a thousand joints
_MOTION = re.compile(r"\bMOTION\s++Frames\s*+:?\s*+(\d++)\s++Frame\s*+Time\s*+:?\s*+(\S+)", re.IGNORECASE)
_STATEMENT = re.compile(
    r"[{}]|\b(?:root|joint)[ \t]+[^\r\n{]*|\bend[ \t]+site[^\r\n{]*|\boffset(?:\s+[^\s{}]+){3}"
    r"|\bchannels\s+\d+(?:\s+[xyz](?:position|rotation|scale))*",
    re.IGNORECASE,
)
_RUN = re.compile(r"\S.{0,30000}+\S*+", re.DOTALL)  # of whole numbers, few enough to stay in the cache
_AXES = {"x": q.X, "y": q.Y, "z": q.Z}


@dataclass
class _Joint:
    name: str
    parent: int
    offset: tuple[float, ...] = (0, 0, 0)
    channels: list[str] = field(default_factory=list)


def read_bvh(content: bytes) -> list[Capture]:
    text = content.decode(encoding_of(content[:HEAD], anywhere=True), "replace")
    motion = _MOTION.search(text)
    if not motion:
        raise ValueError("it has no MOTION with Frames and Frame Time")
    joints = _hierarchy(text[: motion.start()])
    frames, fps = int(motion[1]), frame_rate(float(motion[2].replace(",", ".")))
    check_size(frames, len(joints), fps)
    values = _values(text[motion.end() :], frames, sum(len(joint.channels) for joint in joints))
    check_size(len(values), len(joints), fps)

    rest = np.array([joint.offset for joint in joints], np.float32)
    straight = np.tile(q.IDENTITY, (len(joints), 1))
    offsets, turns = repeated_pose(rest, len(values)), repeated_pose(straight, len(values))
    columns = iter(np.ascontiguousarray(values.T))
    for index, joint in enumerate(joints):
        moved = np.zeros((len(values), 3), np.float32)
        for channel, column in zip(joint.channels, columns, strict=False):
            if channel.endswith("rotation"):
                turns[:, index] = q.multiply(turns[:, index], q.about(_AXES[channel[0]], np.radians(column)))
            elif channel.endswith("position"):
                moved[:, "xyz".index(channel[0])] = column
        if moved.any():  # some tools write a joint's whole offset in these channels, and others only its change
            usual = np.median(moved, axis=0)
            whole = np.linalg.norm(usual - rest[index]) < np.linalg.norm(usual)
            offsets[:, index] = moved if whole else moved + rest[index]

    parents = tuple(joint.parent for joint in joints)
    places, world = articulate(parents, offsets, turns)
    at_rest = articulate(parents, rest, straight)[0]
    return [Capture(tuple(joint.name for joint in joints), places, fps, world, at_rest, parents)]


def _hierarchy(text: str) -> list[_Joint]:
    joints: list[_Joint] = []
    within: list[int] = []
    opened = 0  # joints whose brace has come
    for statement in _STATEMENT.findall(text):
        word, *words = statement.split()
        match word.lower():
            case "root" | "joint" | "end":
                name = "End Site" if word.lower() == "end" else " ".join(words)
                joints.append(_Joint(name, within[-1] if within else -1))
            case "{" if len(joints) > opened:
                opened = len(joints)
                within.append(len(joints) - 1)
            case "}" if within:
                within.pop()
            case "offset" if within:
                joints[within[-1]].offset = tuple(float(number.replace(",", ".")) for number in words)
            case "channels" if within and int(words[0]) == len(words) - 1:
                joints[within[-1]].channels = [channel.lower() for channel in words[1:]]
            case _:
                raise ValueError(f"its HIERARCHY is broken at {' '.join(statement.split())[:40]!r}")
    if not any(joint.channels for joint in joints):
        raise ValueError("its HIERARCHY has no joint with channels")
    return joints


def _values(text: str, frames: int, channels: int) -> np.ndarray:
    """[frames, channels]. Tools miscount their frames by one or two, but a file cut short is refused."""
    text = text.strip(" \t\r\n\0\x1a").replace(",", ".").replace("\r", " ").replace("\n", " ")
    try:  # loadtxt takes half the time of fromstring, but wants even rows, which a BVH need not have
        runs = [np.loadtxt([run[0]], np.float32, comments=None, ndmin=1) for run in _RUN.finditer(text)]
    except ValueError as error:
        raise ValueError("its MOTION holds something that is no number") from error
    numbers = np.concatenate([np.zeros(0, np.float32), *runs])
    if len(numbers) % channels or len(numbers) // channels < max(frames - 2, 1):
        raise ValueError(f"it is cut short or miscounted: {len(numbers)} numbers for {frames} frames of {channels}")
    return numbers.reshape(-1, channels)
