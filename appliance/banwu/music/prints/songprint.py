"""A song's print, and how it is made from sound and stored.

It has two parts. A trace of each audio track, one bit for each semitone and eighth of a second, tells whether a
place in the song fits what is heard. A few hundred landmarks tell which songs and places are worth trying.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from banwu.errors import BanwuError
from banwu.music.prints.landmarks import LONGEST_STEP, NAMES, RIVAL_SECONDS, Triples, find_onsets, form_triples
from banwu.music.prints.notes import FPS, PRINTED, PRINTED_BANDS, SETTLING, contrast, semitones_of

# Prints of another format are not used, and their songs are printed again. Raise it when the same sound would get
# another print. Pins and songs that were learnt by ear have no sound to print again, so they are lost to a new format.
FORMAT = 1
ROW_FPS = 8  # rows of a trace
ROW_BYTES = PRINTED_BANDS // 8
QUIET = 10 ** (-45 / 20)  # of the track's loud parts; a quieter row is lost in a room's noise, and is left blank
AUDIBLE = 1e-5  # mean amplitude of the bands, above dither
LOUD_PERCENTILE = 90
CLEAREST_RANK = 4  # only onsets under this rank go into a song's landmarks
# Songs start from the top, so half of the landmarks are there. Later clusters catch a song that is joined halfway, or
# whose opening was drowned. Each is its start and end in seconds after the first sound, and its landmarks a second.
CLUSTERS = ((0, 7, 32), (7, 13, 20), *((start, start + 3, 19) for start in (17, 27, 42, 65, 100, 150)))
LATEST_LANDMARK = 1000  # seconds
LANDMARK = np.dtype([("name", "<u4"), ("frame", "<u2"), ("band", "u1")])
MOST_LANDMARKS = 1000  # of a song; its other tracks add those of their openings
MOST_TRACKS = 4  # a song machine offers two, and a few discs a guide melody or a second language
CHUNK = 60 * FPS  # frames that are worked on at once, so that a two-hour medley needs little memory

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
        traces = msgspec.msgpack.encode([trace.tobytes() for trace in self.traces])
        return StoredPrint(FORMAT, self.landmarks.tobytes(), traces)

    @classmethod
    def from_stored(cls, stored: StoredPrint) -> "Print":
        if stored.format != FORMAT:
            raise BanwuError(f"a stored print has format {stored.format}, and this banwu reads format {FORMAT}")
        try:
            tracks = msgspec.msgpack.decode(stored.traces, type=_Traces)
            traces = tuple(np.frombuffer(track, np.uint8).reshape(-1, ROW_BYTES) for track in tracks)
        except (ValueError, TypeError) as error:
            raise BanwuError("a stored print is damaged") from error
        return cls(traces, read_landmarks(stored.landmarks))


NO_PRINT = Print((), np.zeros(0, LANDMARK))  # of a song that has no sound, or that cannot be printed


def read_landmarks(data: bytes) -> np.ndarray:
    try:
        landmarks = np.frombuffer(data, LANDMARK)
    except (ValueError, TypeError) as error:
        raise BanwuError("a stored print is damaged") from error
    limits = {"name": NAMES, "frame": LATEST_LANDMARK * FPS + 1, "band": PRINTED_BANDS}
    if len(landmarks) > MOST_LANDMARKS or any(landmarks[field].max(initial=0) >= end for field, end in limits.items()):
        raise BanwuError("a stored print is damaged")
    return landmarks


def print_sound(*tracks: Iterable[np.ndarray]) -> Print:
    """Print a song whose tracks each come as blocks of mono samples at SAMPLE_RATE."""
    return print_amplitudes([semitones_of(blocks) for blocks in tracks])


def print_amplitudes(tracks: Sequence[np.ndarray]) -> Print:
    """Print a song from what `Semitones` makes of each track. Silent tracks are left out."""
    traces, landmarks = [], [NO_PRINT.landmarks]
    for amplitudes in tracks:
        loudness = amplitudes.mean(axis=1)
        if not (loudness > AUDIBLE).any():
            continue
        sounding = loudness > QUIET * np.percentile(loudness[loudness > AUDIBLE], LOUD_PERCENTILE)
        notes = _printed_contrast(amplitudes)
        notes[~sounding] = 0
        traces.append(_trace(notes))
        landmarks.append(_choose_landmarks(notes, first_sound=float(sounding.argmax()) / FPS))
    return Print(tuple(traces), _without_repeats(np.concatenate(landmarks))[:MOST_LANDMARKS])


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


def _printed_contrast(amplitudes: np.ndarray) -> np.ndarray:
    notes = np.empty((len(amplitudes), PRINTED_BANDS), np.float32)
    for start in range(0, len(amplitudes), CHUNK):
        lead_in = min(start, SETTLING)
        chunk = contrast(amplitudes[start - lead_in : start + CHUNK + 1])
        notes[start : start + CHUNK] = chunk[lead_in : lead_in + CHUNK, PRINTED]
    return notes


def _choose_landmarks(notes: np.ndarray, first_sound: float) -> np.ndarray:
    chosen = [NO_PRINT.landmarks]
    for delay, until, each_second in CLUSTERS:
        start, end = first_sound + delay, first_sound + until
        if end >= LATEST_LANDMARK or start * FPS >= len(notes):
            break
        first_frame = max(round((start - 2 * LONGEST_STEP - RIVAL_SECONDS) * FPS), 0)
        onsets = find_onsets(notes[first_frame : round((end + RIVAL_SECONDS) * FPS)])
        onsets = onsets._replace(time=onsets.time + first_frame / FPS)
        triples = form_triples(onsets.where((onsets.rank < CLEAREST_RANK) & (onsets.time < end)), ending_after=start)
        clearest = _clearest(triples, start, each_second)
        landmarks = np.zeros(len(clearest), LANDMARK)
        landmarks["name"] = triples.names()[clearest]
        landmarks["frame"] = np.rint(triples.time[clearest] * FPS)
        landmarks["band"] = np.rint(triples.band[clearest])
        chosen.append(landmarks)
    return np.concatenate(chosen)


def _clearest(triples: Triples, start: float, each_second: int) -> np.ndarray:
    """The indices of the least faint triples of each second from `start`."""
    seconds = (triples.time - start).astype(int)
    order = np.lexsort((triples.faintness, seconds))
    place_in_second = np.arange(len(order)) - np.searchsorted(seconds[order], seconds[order])
    return order[place_in_second < each_second]


def _without_repeats(landmarks: np.ndarray) -> np.ndarray:
    """A song's backing and its original share many, which would otherwise vote twice."""
    _, firsts = np.unique(landmarks, return_index=True)
    return landmarks[np.sort(firsts)]
