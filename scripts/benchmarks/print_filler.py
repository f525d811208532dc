"""A catalogue with as many prints as a venue's, made from a few hours of real clips.

Each made-up song opens with a piece of its own: a clip in another key and at another tempo, or the bass of one such
clip under the treble of another. It goes on for four minutes with the pieces of other made-up songs. So its landmarks
are as crowded as those of real music, and its trace fits a stranger about as well as a real song's does.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from sqlite_utils import Database

from banwu.box.catalogue.database import CatalogueFile
from banwu.music.prints.clusters import LATER_DENSITY, LATER_SECONDS, later_starts
from banwu.music.prints.notes import BANDS, FPS, WIDEST_KEY
from banwu.music.prints.songprint import ROW_BYTES, ROW_FPS, Print, print_amplitudes

PIECE_SECONDS, PIECES_A_SONG = 14, 17
WIDEST_STRETCH = 1.5
LATER_STARTS = later_starts(PIECES_A_SONG * PIECE_SECONDS)


def made_up_prints(clips: Sequence[np.ndarray], songs: int) -> Iterator[tuple[str, Print]]:
    """From clips' amplitudes, as `semitones_of` gives them."""
    random = np.random.default_rng(0)
    long_enough = [clip for clip in clips if len(clip) > WIDEST_STRETCH * PIECE_SECONDS * FPS]
    pieces: list[Print] = []
    while len(pieces) < songs:
        amplitudes = _transformed(long_enough, random)
        if len(pieces) % 2:
            split = random.integers(BANDS // 3, 2 * BANDS // 3)
            amplitudes[:, split:] = _transformed(long_enough, random)[:, split:]
        piece = print_amplitudes([amplitudes])
        if piece.traces:
            pieces.append(piece)
    for number, opening in enumerate(pieces):
        others = [pieces[other] for other in random.integers(len(pieces), size=PIECES_A_SONG - 1)]
        yield f"made up {number}", _joined([opening, *others])


def synthetic_prints(models: Sequence[Print], songs: int) -> Iterator[tuple[str, Print]]:
    """Random traces, with landmarks that are drawn one by one from the models'. They only crowd the index."""
    random = np.random.default_rng(1)
    landmarks = np.concatenate([model.landmarks for model in models])
    rows = PIECES_A_SONG * PIECE_SECONDS * ROW_FPS
    for number in range(songs):
        trace = np.frombuffer(random.bytes(rows * ROW_BYTES), np.uint8).reshape(rows, ROW_BYTES)
        drawn = random.integers(len(landmarks), size=len(landmarks) // len(models))
        yield f"synthetic {number}", Print((trace,), landmarks[drawn])


def store(state: Path, prints: Iterable[tuple[str, Print]]) -> None:
    """Add prints to a catalogue, each with a file that is said to be present."""
    remaining = iter(prints)

    def insert_some(database: Database) -> int:
        rows = [(song, *printed.to_stored()) for song, printed in islice(remaining, 5000)]
        database.conn.executemany("REPLACE INTO prints (song, format, landmarks, traces) VALUES (?, ?, ?, ?)", rows)
        database.conn.executemany(
            """REPLACE INTO files (folder, path, size, modified, song, name, title, artist, key)
            VALUES (x'', CAST(?1 AS BLOB), 0, 0, ?1, '', '', '', '')""",
            [row[:1] for row in rows],
        )
        return len(rows)

    state.mkdir(exist_ok=True)
    while CatalogueFile(state).change(insert_some):
        pass


def _transformed(clips: Sequence[np.ndarray], random: np.random.Generator) -> np.ndarray:
    clip = clips[int(random.integers(len(clips)))]
    frames = np.arange(PIECE_SECONDS * FPS, dtype=np.float32) * WIDEST_STRETCH ** random.uniform(-1, 1)
    frames += random.uniform(0, len(clip) - 1.01 - frames[-1])
    below, fraction = frames.astype(int), (frames % 1)[:, None]
    stretched = clip[below] * (1 - fraction) + clip[below + 1] * fraction
    return np.roll(stretched, random.integers(-WIDEST_KEY, WIDEST_KEY + 1), axis=1)


def _joined(pieces: Sequence[Print]) -> Print:
    """The later pieces give only as many landmarks as a real song's later clusters hold."""
    landmarks = [pieces[0].landmarks]
    for start in LATER_STARTS:
        number = round(start / PIECE_SECONDS)
        cluster = pieces[number].landmarks[-LATER_SECONDS * LATER_DENSITY :].copy()
        cluster["frame"] += number * PIECE_SECONDS * FPS
        landmarks.append(cluster)
    return Print((np.concatenate([piece.traces[0] for piece in pieces]),), np.concatenate(landmarks))
