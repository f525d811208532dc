"""A song's print, and how it is made from sound and stored.

It has two parts. A trace of each audio track, one bit for each semitone and eighth of a second, tells whether a
place in the song fits what is heard. A few hundred landmarks tell which songs and places are worth trying.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from banwu.errors import BanwuError
from banwu.music.prints.clusters import LANDMARK, choose_landmarks, pack_landmarks, read_landmarks
from banwu.music.prints.notes import FPS, PRINTED, PRINTED_BANDS, SETTLING, contrast, semitones_of

# Prints of another format are not used, and their songs are printed again. Raise it when the same sound would get
# another print. Pins and songs that were learnt by ear have no sound to print again, so they are lost to a new format.
FORMAT = 2
ROW_FPS = 8  # rows of a trace
ROW_BYTES = PRINTED_BANDS // 8
QUIET = 10 ** (-45 / 20)  # of the track's loud parts; a quieter row is lost in a room's noise, and is left blank
AUDIBLE = 1e-5  # mean amplitude of the bands, above dither
LOUD_PERCENTILE = 90
MOST_TRACKS = 4  # a song machine offers two, and a few discs a guide melody or a second language
CHUNK = 60 * FPS  # frames that are worked on at once, so that a two-hour medley needs little memory
# A backing and its original differ mostly where the singer is. Elsewhere a later track takes the first one's bits,
# which then need no room. A patch is one second of eight semitones.
SAME_PATCH = 14  # of a patch's 64 bits that may differ
LARGEST_TRACE = 4 << 20  # bytes: 18 hours, far more than any song that is heard

_Traces = Annotated[list[bytes], msgspec.Meta(max_length=MOST_TRACKS)]


class StoredPrint(NamedTuple):
    """The landmarks are apart, so that a whole library's can be read without its traces."""

    format: int
    landmarks: bytes
    traces: bytes


@dataclass(frozen=True, eq=False)
class Print:
    traces: tuple[np.ndarray, ...]  # uint8 [rows, ROW_BYTES] for each track; row n is at n / ROW_FPS seconds
    landmarks: np.ndarray  # of LANDMARK

    @property
    def duration(self) -> float:
        return max(map(len, self.traces), default=0) / ROW_FPS

    def to_stored(self) -> StoredPrint:
        """A later track is stored as its differences from the first, deflated."""
        tracks = [first.tobytes() for first in self.traces[:1]]
        for later in self.traces[1:]:
            tracks.append(zlib.compress(_differences(later, self.traces[0]).T.tobytes()))
        return StoredPrint(FORMAT, pack_landmarks(self.landmarks), msgspec.msgpack.encode(tracks))

    @classmethod
    def from_stored(cls, stored: StoredPrint) -> "Print":
        if stored.format != FORMAT:
            raise BanwuError(f"a stored print has format {stored.format}, and this banwu reads format {FORMAT}")
        try:
            tracks = msgspec.msgpack.decode(stored.traces, type=_Traces)
            traces = [np.frombuffer(first, np.uint8).reshape(-1, ROW_BYTES) for first in tracks[:1]]
            for later in tracks[1:]:
                differences = np.frombuffer(zlib.decompressobj().decompress(later, LARGEST_TRACE), np.uint8)
                traces.append(_differences(differences.reshape(ROW_BYTES, -1).T, traces[0]))
        except (ValueError, TypeError, zlib.error) as error:
            raise BanwuError("a stored print is damaged") from error
        return cls(tuple(traces), read_landmarks(stored.landmarks))


NO_PRINT = Print((), np.zeros(0, LANDMARK))  # of a song that has no sound, or that cannot be printed


def print_sound(*tracks: Iterable[np.ndarray]) -> Print:
    """Print a song whose tracks each come as blocks of mono samples at SAMPLE_RATE."""
    return print_amplitudes([semitones_of(blocks) for blocks in tracks])


def print_amplitudes(tracks: Sequence[np.ndarray]) -> Print:
    """Print a song from what `Semitones` makes of each track. Silent tracks are left out."""
    contrasts = [_sounding_contrast(amplitudes) for amplitudes in tracks if (amplitudes.mean(axis=1) > AUDIBLE).any()]
    traces = [_trace(notes) for notes in contrasts]
    traces[1:] = [_with_shared_patches(later, traces[0]) for later in traces[1:]]
    return Print(tuple(traces), choose_landmarks(contrasts))


def signs(trace: np.ndarray, start: int, stop: int) -> np.ndarray:
    """Rows of a trace as float32 [stop - start, PRINTED_BANDS] of mean 0. Blank rows and those outside it are 0."""
    rows = np.zeros((stop - start, PRINTED_BANDS), np.float32)
    first, end = max(start, 0), min(stop, len(trace))
    if first < end:
        bits = np.unpackbits(trace[first:end], axis=1).astype(np.float32)
        rows[first - start : end - start] = 2 * (bits - bits.mean(axis=1, keepdims=True))
    return rows


def _trace(notes: np.ndarray) -> np.ndarray:
    """Odd bands are taken half a row earlier, or music in step with the rows, as at 120 BPM, could not be timed."""
    bits = notes > 0
    bits[1:, 1::2] = bits[:-1, 1::2]
    return np.packbits(bits[:: FPS // ROW_FPS], axis=1)


def _differences(trace: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The bits in which a trace differs from the first track's. Those of the differences are the trace again."""
    differences = trace.copy()
    differences[: len(first)] ^= first[: len(trace)]
    return differences


def _with_shared_patches(trace: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The trace, with the first track's bits in the patches where both sound and nearly agree."""
    rows = min(len(trace), len(first)) // ROW_FPS * ROW_FPS
    own, others = (each[:rows].reshape(-1, ROW_FPS, ROW_BYTES) for each in (trace, first))
    both_sound = np.minimum(own.max(axis=2), others.max(axis=2)).min(axis=1) > 0
    nearly_agree = np.bitwise_count(own ^ others).sum(axis=1) <= SAME_PATCH
    is_shared = both_sound[:, None] & nearly_agree
    shared = np.where(is_shared[:, None], others, own)
    return np.concatenate([shared.reshape(rows, ROW_BYTES), trace[rows:]])


def _sounding_contrast(amplitudes: np.ndarray) -> np.ndarray:
    """[frames, PRINTED_BANDS], and zero where the track is quiet."""
    notes = np.empty((len(amplitudes), PRINTED_BANDS), np.float32)
    for start in range(0, len(amplitudes), CHUNK):
        lead_in = min(start, SETTLING)
        chunk = contrast(amplitudes[start - lead_in : start + CHUNK + 1])
        notes[start : start + CHUNK] = chunk[lead_in : lead_in + CHUNK, PRINTED]
    loudness = amplitudes.mean(axis=1)
    notes[loudness <= QUIET * np.percentile(loudness[loudness > AUDIBLE], LOUD_PERCENTILE)] = 0
    return notes
