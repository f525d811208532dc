"""Damage that gets past compression and checksums: a file is unwrapped, changed inside, and wrapped again."""

import io
import json
import math
import pickle
import re
import tomllib
import zipfile
import zlib
from contextlib import suppress
from itertools import cycle

import msgspec
import numpy as np
import tomlkit

from banwu.motion.formats.gltf import Gltf
from banwu.music.karaoke import krc

NUMBERS = [0, -1, 1, 2, 3, 255, 10**4, 2**31, 2**63, -(2**63), 0.5, 1e-9, 1e-300, 1e9, 1e30, 1e300, math.inf, math.nan]
TEXTS = ["", " ", "\0", "\n", "../x", "~x", "/", "-", ".", "0", "٣", "²", "ß", "舞" * 300, "a" * 5000, "[", '"', "{"]
STRANGERS = [None, True, 7, 1.5, "x", [], {}, [[]], {"x": {}}]
TIMES = [2, 10, 300, 100_000]  # that a piece is repeated: the last shows what grows faster than the file
LARGEST = 500_000  # bytes or items that repeating adds
_TOKEN = re.compile(rb"[-\d.]+|[\w\x80-\xff]+|\s+|.", re.DOTALL)


def damaged(content: bytes, random) -> bytes:
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        content = _bytes(content, random)
    return content


def _bytes(content, random):
    if random.random() < 0.9:
        for wrapping in (_zip, _krc, _zlib, _glb, _npy, _pickle, _json, _msgpack, _toml):
            with suppress(Exception):  # it is not of this kind, or the change cannot be written in it
                return wrapping(content, random)
    if b"\0" not in content[:200] and random.random() < 0.8:
        return b"".join(_list(_TOKEN.findall(content), random, _token))
    at = random.randint(0, min(len(content), random.choice([64, 1024, len(content)])))
    at = random.choice([at, len(content) - at])
    junk = random.choice([random.randbytes(1), random.randbytes(4), b"\xff" * 4, bytes(4), b"\xff\xff\x7f\x7f"])
    return content[:at] + random.choice([junk + content[at + len(junk) :]] * 4 + [junk + content[at:], b""])


def _token(token, random):
    return str(random.choice(NUMBERS + TEXTS + ["9" * 5000])).encode()


def _value(value, random):
    if random.random() < 0.04:
        return random.choice(STRANGERS)
    match value:
        case dict():
            return dict(_list(list(value.items()), random, _item))
        case list():
            return _list(value, random, _value)
        case bool():
            return not value
        case int() | float():
            return random.choice([*NUMBERS, -value, value + 1, value - 1, value * 2, value * 1000])
        case str():
            return random.choice(TEXTS) if random.random() < 0.3 else _bytes(value.encode(), random).decode()
        case bytes():
            return _bytes(value, random)
        case np.ndarray():
            return _array(value, random)
    return random.choice(STRANGERS)


def _item(item, random):
    key, value = item
    return (random.choice(TEXTS), value) if random.random() < 0.03 else (key, _value(value, random))


def _variety(value):
    """How many kinds of field it holds, so that a header of thirty gets more changes than a version number."""
    match value:
        case (_, inner) if isinstance(value, tuple):
            return _variety(inner)
        case dict():
            return 1 + sum(map(_variety, value.values()))
        case list():
            return 1 + max(map(_variety, value[:5]), default=0)
    return 4 if isinstance(value, bytes | np.ndarray) else 1


def _list(items, random, change):
    at = random.choices(range(len(items)), map(_variety, items))[0] if items else 0
    before, piece, after = items[:at], items[at : at + 1], items[at + 1 :]
    if random.random() < (0.9 if items and _variety(items[at]) > 4 else 0.7):
        return before + [change(item, random) for item in piece] + after
    run = items[at : at + random.choice([1, 1, 2, 5, 12])]
    times = min(random.choice(TIMES), LARGEST // len(repr(run)))
    return random.choice([before + after, before + run * times + after, after + piece + before, before, []])


def _array(array, random):
    if array.dtype.kind == "f" and array.size and random.random() < 0.7:
        where = tuple(random.choice([slice(None), random.randrange(size)]) for size in array.shape)
        array = array.copy()
        with np.errstate(all="ignore"):
            array[where] = array[where] * random.choice([0, 1]) + random.choice(NUMBERS)
        return array
    kinds = ("<U3", "S3", bool, np.uint8, np.float16, np.complex64)
    shapes = [array.T, array.ravel(), array[None], array.ravel()[:0], np.atleast_1d(array)[: random.randint(0, 9)]]
    return random.choice([*shapes, np.ones(array.shape, random.choice(kinds))])


def _zip(content, random):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = _value({name: archive.read(name) for name in archive.namelist()}, random)
    method = random.choice([zipfile.ZIP_DEFLATED] * 20 + [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, method)
    return file.getvalue()


def masked(text: bytes) -> bytes:
    return krc.MAGIC + bytes(a ^ b for a, b in zip(zlib.compress(text), cycle(krc.MASK.tolist())))


def _krc(content, random):
    return masked(_bytes(krc.unpack(content, 1 << 20), random))


def _zlib(content, random):
    return zlib.compress(_bytes(zlib.decompress(content), random))


def _glb(content, random):
    assert content.startswith(b"glTF")
    gltf = Gltf.from_bytes(content)
    if gltf.blob and random.random() < 0.3:
        return Gltf(gltf.tree, _array(np.frombuffer(gltf.blob, "f4"), random).tobytes()).to_bytes()
    return Gltf(_value(gltf.tree, random), gltf.blob).to_bytes()


def _npy(content, random):
    assert content.startswith(b"\x93NUMPY")
    np.save(file := io.BytesIO(), _array(np.load(io.BytesIO(content)), random))
    return file.getvalue()


def _pickle(content, random):
    """Only bytes that `pickled` wrote are loaded: a damaged pickle might call anything."""
    return pickled(_value(_PICKLED[content], random), random.choice([0, 2, 4, 5]), keep=False)


_PICKLED: dict[bytes, object] = {}


def pickled(fields, protocol=4, keep=True) -> bytes:
    content = pickle.dumps(fields, protocol)
    if keep:
        _PICKLED[content] = fields
    return content


def _json(content, random):
    return json.dumps(_value(json.loads(content), random)).encode()


def _msgpack(content, random):
    return msgspec.msgpack.encode(_value(msgspec.msgpack.decode(content, type=dict | list), random))


def _toml(content, random):
    return tomlkit.dumps(_value(tomllib.loads(content.decode()), random)).encode()
