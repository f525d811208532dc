"""Hearing: all that is kept of a song's sound. It is the only step that reads the song."""

import hashlib
import math
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from banwu.errors import BanwuError, FileError
from banwu.music.hearing import features, networks
from banwu.music.hearing.decode import open_audio
from banwu.music.hearing.spectrogram import FPS, SAMPLE_RATE, amplitude, compress, level, spectrogram
from banwu.terms import EMBEDDING_SIZE, LONGEST_SONG, STYLES
from banwu.vectors import unit

FORMAT = 1  # of `Hearing.to_bytes`
# Hearing a library again takes days, so its key does not follow the code as the others do. Raise this when a change of
# code changes what is heard: tests/music/hearing/test_hearing_version.py fails until then.
REVISION = 2
COARSE_FPS = 5
QUIETEST = -60.0  # dB under the song's level
AUDIBLE = 1e-4  # amplitude: 80 dB under full scale, above dither and under any quiet master
SHORTEST_SOUND = 10  # frames; a click or two in a silent file are not a song
LARGEST_ENCLOSED = 2 << 20  # bytes, as for any file of lyrics or notes

# Each array is kept as one byte a value, over this range.
RANGES = {
    "beat": (0, 1),
    "downbeat": (0, 1),
    "onset": (0, 2),
    "loudness": (QUIETEST, 67.5),
    "chroma": (0, 2),
    "timbre": (-4, 4),
    "music": (0, 1),
    "voice": (0, 1),
    "compound": (0, 1),
    "embedding": (-1, 1),
    "style": (0, 1),
}
# Fine frames to a row, and then the length of a row. The other arrays have one value a fine frame.
_SHAPES = {
    **dict.fromkeys(("music", "voice", "compound"), (FPS // COARSE_FPS,)),
    "chroma": (FPS // COARSE_FPS, 12),
    "timbre": (FPS // COARSE_FPS, features.TIMBRE_SIZE),
    "embedding": (networks.STYLE_STRIDE, EMBEDDING_SIZE),
    "style": (networks.STYLE_STRIDE, len(STYLES)),
}


class _Stamp(Struct, array_like=True):
    format: int


class _Stored(_Stamp):
    duration: Annotated[float, Meta(ge=1 / FPS, le=2 * LONGEST_SONG)]
    warnings: tuple[str, ...]
    enclosed: Annotated[list[bytes], Meta(max_length=32)]
    arrays: dict[str, tuple[tuple[int, ...], bytes]]  # each one's shape, and its steps by column, deflated
    style_model: Annotated[str, Meta(pattern=r"^[0-9a-f]{12}$")] = networks.FIRST_STYLE_MODEL
    genre: str = ""


@dataclass(frozen=True, eq=False)
class Hearing:
    """Float32 arrays over time. A fine frame is centred on n / FPS s; any other starts at n / its rate."""

    duration: float  # seconds
    beat: np.ndarray  # [FPS], likelihood of a beat
    downbeat: np.ndarray  # [FPS], likelihood that a beat here starts a bar
    onset: np.ndarray  # [FPS], strength of attacks; a loud drum hit is about 1
    loudness: np.ndarray  # [FPS], dB against the song's loud parts, from QUIETEST up
    chroma: np.ndarray  # [COARSE_FPS, 12], from C, of unit length or zero
    timbre: np.ndarray  # [COARSE_FPS, 12], cepstral coefficients without the level
    music: np.ndarray  # [COARSE_FPS], likelihood of music rather than talk, applause or silence
    voice: np.ndarray  # [COARSE_FPS], likelihood of a lead voice
    compound: np.ndarray  # [COARSE_FPS], likelihood of 6/8 or 12/8
    embedding: np.ndarray  # [networks.STYLE_FPS, EMBEDDING_SIZE], of unit length
    style: np.ndarray  # [networks.STYLE_FPS, STYLES], likelihoods
    warnings: tuple[str, ...] = ()  # each reads on from the file's name: "is damaged: …"
    enclosed: tuple[bytes, ...] = ()  # lyric files found inside the song
    genre: str = ""  # as its tags state it
    # The id of the network that made `embedding`, which compares only with that network's prototypes.
    style_model: str = field(default_factory=lambda: networks.model_id(networks.STYLE))

    def to_bytes(self) -> bytes:
        arrays = {name: _to_steps(name, getattr(self, name)) for name in RANGES}
        packed = {name: (steps.shape, zlib.compress(steps.T.tobytes(), 4)) for name, steps in arrays.items()}
        enclosed = [zlib.compress(text) for text in self.enclosed]
        return msgspec.msgpack.encode(
            _Stored(FORMAT, self.duration, self.warnings, enclosed, packed, self.style_model, self.genre)
        )

    @classmethod
    def from_bytes(cls, data: bytes, any_style_model: bool = False) -> "Hearing":
        try:
            version = msgspec.msgpack.decode(data, type=_Stamp).format
            if version != FORMAT:
                raise BanwuError(f"a stored hearing has format {version}, and this banwu reads format {FORMAT}")
            stored = msgspec.msgpack.decode(data, type=_Stored)
            if not (any_style_model or networks.has_prototypes(stored.style_model)):
                raise BanwuError(f"a stored hearing is from style network {stored.style_model}, which this banwu lacks")
            frames = round(stored.duration * FPS) + 1
            arrays = {name: _from_steps(name, _unpack(name, frames, *stored.arrays[name])) for name in RANGES}
            texts = tuple(zlib.decompressobj().decompress(text, LARGEST_ENCLOSED) for text in stored.enclosed)
            return cls(
                duration=stored.duration,
                warnings=stored.warnings,
                enclosed=texts,
                style_model=stored.style_model,
                genre=stored.genre,
                **arrays,
            )
        except (zlib.error, ValueError, KeyError, RecursionError) as error:
            raise BanwuError("a stored hearing is damaged") from error


@cache
def hearing_version() -> str:
    """Changes whenever the same song would be heard differently."""
    models = [networks.model_id(name) for name in (networks.RHYTHM, networks.STYLE)]
    return hashlib.sha256(f"{FORMAT} {REVISION} {models}".encode()).hexdigest()[:12]


def hear(path: str | Path) -> Hearing:
    """Hear a song's first audio track that is not silent."""
    track, tracks = 0, 1
    while track < tracks:
        with open_audio(path) as audio:
            bands = spectrogram(audio.blocks(SAMPLE_RATE, mono=True, track=track))
        if has_sound(bands):
            return hear_bands(bands, tuple(audio.warnings))
        track, tracks = track + 1, audio.tracks
    raise FileError(path, "is silent, or has only an instant of sound")


def has_sound(bands: np.ndarray) -> bool:
    """Whether a track's spectrogram holds more than silence and a click or two."""
    return bool((amplitude(bands) > AUDIBLE).sum() >= SHORTEST_SOUND)


def hear_samples(samples: np.ndarray) -> Hearing:
    """Hear mono float32 samples at SAMPLE_RATE."""
    seconds = range(SAMPLE_RATE, len(samples), SAMPLE_RATE)
    return hear_bands(spectrogram(np.split(samples.astype(np.float32, copy=False), seconds)))


def hear_bands(bands: np.ndarray, warnings: tuple[str, ...] = (), models: networks.Models | None = None) -> Hearing:
    """Hear a spectrogram, with the shipped models unless others are given."""
    models, song_level = models or networks.shipped(), level(bands)
    spectrum = compress(bands, song_level)
    coarse = features.pool(spectrum, FPS // COARSE_FPS)
    beat, downbeat, *slow = models.rhythm(spectrum).T
    music, voice, compound = (features.pool(curve, FPS // COARSE_FPS) for curve in slow)
    embedding, style = models.style(spectrum)
    arrays = {
        "beat": beat,
        "downbeat": downbeat,
        "onset": networks.in_chunks(spectrum, 1, lambda chunk: features.flux(chunk).mean(axis=1)),
        "loudness": 20 * np.log10(amplitude(bands) / song_level + 1e-6),
        "chroma": unit(features.chroma(coarse)),
        "timbre": features.timbre(coarse),
        "music": music,
        "voice": voice,
        "compound": compound,
        "embedding": embedding,
        "style": style,
    }
    # Rounded as it will be stored, so that a fresh hearing and a stored one give the same dance.
    rounded = {name: _from_steps(name, _to_steps(name, values)) for name, values in arrays.items()}
    duration = max(len(bands) - 1, 1) / FPS
    return Hearing(duration=duration, warnings=warnings, enclosed=(), style_model=models.style_id, genre="", **rounded)


def _to_steps(name: str, values: np.ndarray) -> np.ndarray:
    low, high = RANGES[name]
    return np.rint(np.clip((values - low) / (high - low), 0, 1) * 255).astype(np.uint8)


def _from_steps(name: str, steps: np.ndarray) -> np.ndarray:
    low, high = RANGES[name]
    return np.ascontiguousarray(steps, np.float32) * np.float32((high - low) / 255) + np.float32(low)


def _unpack(name: str, frames: int, shape: tuple[int, ...], data: bytes) -> np.ndarray:
    stride, *width = _SHAPES.get(name, (1,))
    if shape != (math.ceil(frames / stride), *width):
        raise ValueError(f"{name} does not last as long as the song")
    return np.frombuffer(zlib.decompressobj().decompress(data, math.prod(shape) + 1), np.uint8).reshape(shape[::-1]).T
