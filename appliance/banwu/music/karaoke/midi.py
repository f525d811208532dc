"""Standard MIDI files and `.kar`: notes, beats and words, in seconds."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from banwu.errors import BanwuError, FileError
from banwu.music.karaoke.cues import Cue, cue_of
from banwu.music.karaoke.midi_events import DEFAULT_TEMPO, Event, read_events
from banwu.terms import BEATS_PER_BAR, LONGEST_SONG, Meter
from banwu.text import encoding_of, read_limited

LARGEST = 2 << 20  # bytes; a song takes 20 to 150 KB
MOST_BEATS, MOST_NOTES = 50_000, 100_000  # a full band plays 20,000 notes in a song
SHORTEST_UNIT = 5  # the power of two in a time signature: a thirty-second note
DRUMS = -1  # in place of a program
DRUM_CHANNEL = 9
LONGEST_NOTE = 8.0  # seconds; a note that is never released stops here
LONGEST_SYLLABLE = 1.5  # seconds; MIDI times only their starts
LINE_REST, LINE_SYLLABLES = 1.5, 24  # seconds of rest, or syllables, that end a line where the file marks none
NOTE = np.dtype([("start", float), ("end", float), ("pitch", int), ("velocity", int), ("program", int)])


@dataclass(frozen=True, eq=False)
class Score:
    notes: np.ndarray  # [notes] of NOTE; at least one
    beats: np.ndarray  # [beats + 1] seconds, by the file's tempo map, to past the last note's start
    positions: np.ndarray  # [beats + 1] 1 on a downbeat
    meter: Meter
    lines: list[Cue]


def is_midi(content: bytes) -> bool:
    return b"MThd" in content[:256]  # RIFF and MacBinary put a short header first


def read_score(path: Path) -> Score:
    content = read_limited(path, LARGEST)
    try:
        return parse(content)
    except BanwuError as error:
        raise FileError(path, str(error)) from error


def parse(content: bytes) -> Score:
    if not is_midi(content):
        raise BanwuError("is not a MIDI file" if content else "is empty")
    ticks_per_beat, events = read_events(content[content.index(b"MThd") :])
    notes = _notes(events)
    if not 0 < len(notes) <= MOST_NOTES:
        raise BanwuError(f"has more than {MOST_NOTES:,} notes" if len(notes) else "has no notes")
    seconds = _clock(events, ticks_per_beat)
    if seconds(notes["start"].max()) > LONGEST_SONG:
        raise BanwuError(f"is longer than {LONGEST_SONG // 3600} hours")
    beats, positions, meter = _beats(events, ticks_per_beat, notes["start"].max())
    notes["start"] = seconds(notes["start"])
    notes["end"] = np.minimum(seconds(notes["end"]), notes["start"] + LONGEST_NOTE)
    return Score(notes, seconds(beats), positions, meter, _lines(events, seconds))


def _clock(events: list[Event], ticks_per_beat: float) -> Callable[[Any], np.ndarray]:
    """From ticks to seconds."""
    stated = [(event.tick, int.from_bytes(event.data[:3])) for event in events if event.kind == "tempo"]
    changes = [(0, DEFAULT_TEMPO), *((tick, tempo) for tick, tempo in stated if tempo)]
    ticks, tempi = np.array(changes, float).T
    rates = tempi / 1e6 / ticks_per_beat
    times = np.append(0, np.cumsum(np.diff(ticks) * rates[:-1]))

    def seconds(at: Any) -> np.ndarray:
        change = np.searchsorted(ticks, at, "right") - 1
        return times[change] + (at - ticks[change]) * rates[change]

    return seconds


def _notes(events: list[Event]) -> np.ndarray:
    """Timed in ticks."""
    notes: list[list[float]] = []
    held: dict[tuple[int, int], list[float]] = {}
    programs: dict[int, int] = {}
    for tick, _, kind, channel, data in events:
        if kind == "program":
            programs[channel] = data[0]
        elif kind in ("note_on", "note_off"):
            pitch, velocity = data
            note = held.pop((channel, pitch), None)
            if note:
                note[1] = tick
            if kind == "note_on" and velocity:
                program = DRUMS if channel == DRUM_CHANNEL else programs.get(channel, 0)
                notes.append([tick, np.inf, pitch, velocity, program])
                held[channel, pitch] = notes[-1]
    return np.array([tuple(note) for note in notes], NOTE)


def _beats(events: list[Event], ticks_per_beat: float, last: float) -> tuple[np.ndarray, np.ndarray, Meter]:
    """Ticks, positions and the commonest meter. 2/4 and 2/2 count as 4/4; 6/8 and 12/8 as groups of 3/8."""
    signatures = {0: (4, 4)} | {
        tick: (data[0], 2 ** data[1])
        for tick, _, kind, _, data in events
        if kind == "time_signature" and len(data) >= 2 and data[0] and data[1] <= SHORTEST_UNIT and tick <= last
    }
    if last / ticks_per_beat > MOST_BEATS:
        raise BanwuError(f"has more than {MOST_BEATS:,} beats")
    ticks, positions = [], []
    shares: dict[Meter, float] = defaultdict(float)
    for (start, (count, unit)), end in zip(signatures.items(), [*list(signatures)[1:], None], strict=True):
        meter: Meter = "4/4"
        step: float = ticks_per_beat
        if count % 3 == 0:
            meter = "3/8" if unit >= 8 else "3/4"
            step = ticks_per_beat * (4 / unit)
        run = np.arange(start, last + 2 * step if end is None else end, step)
        in_bar = max(1, round(count * 4 / unit * ticks_per_beat / step))
        ticks.append(run)
        if in_bar <= 2:  # two short bars count as one
            in_bar = 4
        positions.append(np.arange(len(run)) % in_bar % BEATS_PER_BAR[meter] + 1)
        shares[meter] += len(run) * step
    return np.concatenate(ticks), np.concatenate(positions), max(shares, key=shares.__getitem__)


def _lines(events: list[Event], seconds: Callable[[Any], np.ndarray]) -> list[Cue]:
    """The words are the lyric or text events of one track. `/`, `\\` or a new line ends a line; `@` marks a header."""
    tracks = defaultdict(list)
    for tick, track, kind, _, data in events:
        if kind in ("lyric", "text") and not data.startswith((b"@", b"%")):
            tracks[track, kind].append((tick, data))
    words = max(tracks.values(), key=lambda found: len({tick for tick, _ in found}), default=[])
    if len({tick for tick, _ in words}) < LINE_SYLLABLES / 2:
        return []  # a few notes from the sequencer
    encoding = encoding_of(b"".join(word for _, word in words), anywhere=True)
    starts = seconds(np.array([tick for tick, _ in words])).tolist()
    texts = [word.decode(encoding, "replace") for _, word in words]
    marked = any(re.search(r"[/\\\r\n]", text) for text in texts)
    lines: list[list[tuple[float, float, str]]] = [[]]
    for start, following, text in zip(starts, [*starts[1:], np.inf], texts, strict=True):
        for index, part in enumerate(re.split(r"[/\\\r\n]", text)):
            if index:
                lines.append([])
            lines[-1].append((start, min(following, start + LONGEST_SYLLABLE), part))
        if not marked and (following - start > LINE_REST or len(lines[-1]) >= LINE_SYLLABLES):
            lines.append([])
    return [cue_of(line) for line in lines if line]
