"""The control file: a ZIP of one JSON header and one table of integers a dancer. See docs/formats.md."""

import zipfile
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from banwu.choreo.dance import Dance
from banwu.choreo.plan import Choice
from banwu.errors import BanwuError, FileError, unreadable
from banwu.files import replacing
from banwu.library import generated
from banwu.motion import quaternion as q
from banwu.motion.skeleton import BONES, CHANNELS, OFFSETS, PARENTS
from banwu.motion.track import Track
from banwu.terms import MOST_DANCERS, LyricLine, Meter, Section, Style
from banwu.zips import ZIP_ERRORS, read_member

FORMAT, VERSION = "banwu-dance", 1
HEADER = "dance.json"
LONGEST_HEADER = 32 * 2**20  # bytes; seven dancers for two hours need about 6 MB
LONGEST = 7300  # seconds: a little over two hours
MOST_FRAMES = 30 * LONGEST
MOST_PHRASES, LONGEST_PHRASES = 2500, 64 * 2**20  # and their bytes together; two quick hours need half of each

# Units to one. The trunk and legs are finer than the arms, since their error shows as a trembling foot.
_FINE, _COARSE, _METRE, _CHANNEL = 8192, 1024, 5000, 100
_ROTATION_SCALES = [_FINE if bone == "hips" or bone.endswith("Leg") else _COARSE for bone in BONES]
_SCALES = (*np.repeat(_ROTATION_SCALES, 4).tolist(), *[_METRE] * 3, *[_CHANNEL] * len(CHANNELS))
_HIPS = 4 * len(BONES)


class _Bone(Struct):
    name: str
    parent: int
    offset: tuple[float, float, float]


class _Stamp(Struct):
    format: str
    version: int


class _Header(_Stamp):
    duration: Annotated[float, Meta(ge=0, le=LONGEST)]
    fps: Annotated[int, Meta(ge=1, le=240)]
    frames: Annotated[int, Meta(ge=1, le=MOST_FRAMES)]
    dancers: Annotated[list[str], Meta(min_length=1, max_length=MOST_DANCERS)]
    bones: list[_Bone]
    channels: tuple[str, ...]
    scales: tuple[Annotated[int, Meta(ge=1, le=2**15)], ...]
    tempo: Annotated[float, Meta(ge=0, le=1000)]
    meter: Meter
    style: Style
    beats: tuple[float, ...]
    downbeats: tuple[float, ...]
    sections: Annotated[tuple[Section, ...], Meta(min_length=1)]
    lyrics: tuple[LyricLine, ...]
    plan: tuple[Choice, ...]
    phrases: Annotated[list[str], Meta(max_length=MOST_PHRASES)] = []


_SHARED_FIELDS = [name for name in Dance.__dataclass_fields__ if name not in ("dancers", "plan", "phrases")]


def save_dance(dance: Dance, path: str | PathLike[str]) -> None:
    with replacing(Path(path)) as scratch:
        write_dance(dance, scratch)


def write_dance(dance: Dance, path: Path) -> None:
    offsets = OFFSETS.astype(float).round(4).tolist()
    header = _Header(
        format=FORMAT,
        version=VERSION,
        frames=len(dance.dancers[0]),
        dancers=[f"dancer{index}.bin" for index in range(len(dance.dancers))],
        bones=[_Bone(*bone) for bone in zip(BONES, PARENTS, offsets, strict=True)],
        channels=CHANNELS,
        scales=_SCALES,
        plan=tuple(dance.plan),
        phrases=[f"phrase{index}.clip" for index in range(len(dance.phrases))],
        **{name: getattr(dance, name) for name in _SHARED_FIELDS},
    )
    names = HEADER, *header.dancers, *header.phrases
    members = chain([msgspec.json.encode(header)], map(pack_track, dance.dancers), dance.phrases)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in zip(names, members, strict=True):  # a bare ZipInfo has a fixed date, so one dance is one file
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=3)


def load_dance(path: str | PathLike[str]) -> Dance:
    try:
        with zipfile.ZipFile(path) as archive:
            header = _read_header(archive)
            dancers = tuple(_unpack(archive, name, header) for name in header.dancers)
            if sum(archive.getinfo(name).file_size for name in header.phrases) > LONGEST_PHRASES:
                raise ValueError(f"its phrases are longer than {LONGEST_PHRASES} bytes")
            phrases = tuple(_read_phrase(archive, name) for name in header.phrases)
    except OSError as error:
        raise unreadable(path, error) from error
    except (*ZIP_ERRORS, KeyError) as error:
        raise FileError(path, f"is not a dance that this release can read: {error}") from error
    shared = {name: getattr(header, name) for name in _SHARED_FIELDS}
    return Dance(dancers=dancers, plan=header.plan, phrases=phrases, **shared)


def _read_header(archive: zipfile.ZipFile) -> _Header:
    text = _read(archive, HEADER, LONGEST_HEADER)
    stamp = msgspec.json.decode(text, type=_Stamp)
    if (stamp.format, stamp.version) != (FORMAT, VERSION):
        raise ValueError(f"it is {stamp.format} version {stamp.version}, not {FORMAT} version {VERSION}")
    header = msgspec.json.decode(text, type=_Header)
    bones = tuple(bone.name for bone in header.bones)
    if bones != BONES or header.channels != CHANNELS or len(header.scales) != len(_SCALES):
        raise ValueError("its bones or channels are not banwu's")
    if abs(header.frames / header.fps - header.duration) > 2:
        raise ValueError(f"its {header.frames} frames do not last its {header.duration:g} seconds")
    has_empty_line = any(not line.syllables for line in header.lyrics)
    has_empty_choice = any(not choice.counts for choice in header.plan)
    if has_empty_line or has_empty_choice:
        raise ValueError("it has a line with no syllables, or a move with no counts")
    return header


def _read(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    data = read_member(archive, archive.getinfo(name), limit)
    if len(data) > limit:
        raise ValueError(f"{name} is longer than {limit} bytes")
    return data


def _read_phrase(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        content = _read(archive, name, generated.LARGEST)
        generated.decode_phrase(content)
    except BanwuError as error:
        raise ValueError(f"{name} {error}") from error
    return content


def pack_track(track: Track) -> bytes:
    """Second differences, zigzagged, low bytes before high: smooth motion becomes runs that deflate well."""
    track = track[:]  # a compressed track is decompressed once
    table = np.hstack([q.continuous(track.rotations).reshape(len(track), -1), track.hips, track.channels])
    table *= np.array(_SCALES, np.float32)  # in place, since each copy of a medley is 90 MB
    columns = np.rint(table, out=table).astype(np.int16).T
    del table
    changes = np.diff(columns, 2, prepend=np.zeros((len(columns), 2), np.int16))
    zigzag = ((changes << 1) ^ (changes >> 15)).view(np.uint16)
    return zigzag.astype(np.uint8).tobytes() + (zigzag >> 8).astype(np.uint8).tobytes()


def _unpack(archive: zipfile.ZipFile, name: str, header: _Header) -> Track:
    size = 2 * len(header.scales) * header.frames
    data = _read(archive, name, size)
    if len(data) < size:
        raise ValueError(f"{name} is cut short")
    track = unpack_track(data, header.scales)
    if np.einsum("fbq,fbq->fb", track.rotations, track.rotations).min() < 0.5:
        raise ValueError(f"{name} holds a rotation of no length")
    return track


def unpack_track(data: bytes, scales: tuple[int, ...] = _SCALES) -> Track:
    low, high = np.frombuffer(data, np.uint8).reshape(2, len(scales), -1).astype(np.uint16)
    zigzag = low | high << 8
    changes = ((zigzag >> 1) ^ -(zigzag & 1)).view(np.int16)
    columns = changes.cumsum(1, dtype=np.int16).cumsum(1, dtype=np.int16)
    table = np.ascontiguousarray(columns.T) / np.array(scales, np.float32)
    rotations = q.unit(table[:, :_HIPS].reshape(len(table), -1, 4))
    return Track(rotations, table[:, _HIPS : _HIPS + 3].copy(), table[:, _HIPS + 3 :].copy())
