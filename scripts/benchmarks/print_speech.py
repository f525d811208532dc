"""How much speech a print gives back, to somebody who has it and also minutes of the same person's voice.

A regression learns that voice's spectrum from the traces of its sentences. It then turns the traces of other words
into sound, which a speech recogniser transcribes. The same synthesis from the true spectrum shows what the method
could reach. It needs the `pocketsphinx` module, and Debian's `asterisk-core-sounds-en-g722` for the voice.
"""

import calendar
from pathlib import Path

import av
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pocketsphinx import Decoder
from scipy.signal import istft, stft

from banwu.music.hearing.spectrogram import SAMPLE_RATE
from banwu.music.prints.songprint import ROW_FPS, print_sound, signs
from scripts.benchmarks.timing import heading, row

VOICE = Path("/usr/share/asterisk/sounds/en_US_f_Allison")
LESSON_SECONDS = 600
WINDOW, HOP = 512, 250  # samples
FRAMES_A_ROW = SAMPLE_RATE // HOP // ROW_FPS
CONTEXT = 3  # rows either way from which a row's spectrum is guessed
RIDGE = 1000
PHASE_ROUNDS = 16  # of Griffin and Lim's method
PAUSE = np.zeros(SAMPLE_RATE // 4, np.float32)
DIGITS = "zero one two three four five six seven eight nine"
ALPHABET = """alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec
    romeo sierra tango uniform victor whiskey x-ray yankee zulu"""


def main(voice: Path = VOICE) -> None:
    files = {word: f"digits/{number}" for number, word in enumerate(DIGITS.split())}
    files |= {word: f"phonetic/{word[0]}_p" for word in ALPHABET.split()}
    files |= {calendar.day_name[day - 1].lower(): f"digits/day-{day}" for day in range(7)}
    files |= {calendar.month_name[month + 1].lower(): f"digits/mon-{month}" for month in range(12)}
    words = {word: _read(voice / f"{name}.g722") for word, name in files.items()}
    lessons = np.concatenate([_read(path) for path in sorted(voice.glob("*.g722"))])[: LESSON_SECONDS * SAMPLE_RATE]
    weights = _learn(lessons)
    versions = {
        "the recording": words,
        "synthesised from its true spectrum": {word: _synthesised(_spectrum(sound)) for word, sound in words.items()},
        "synthesised from its print": {word: _synthesised(_context(sound) @ weights) for word, sound in words.items()},
    }
    from_list, from_english = Decoder(lm=None, loglevel="FATAL"), Decoder(loglevel="FATAL")
    from_list.add_jsgf_string("words", f"#JSGF V1.0; grammar words; public <word> = {' | '.join(words)};")
    from_list.activate_search("words")
    heading(f"Words recognised, of {len(words)}", "told the list", "not told")
    for name, sounds in versions.items():
        row(name, *(_recognised(decoder, sounds) for decoder in (from_list, from_english)))


def _read(path: Path) -> np.ndarray:
    with av.open(str(path), format="g722") as file:
        samples = [frame.to_ndarray()[0] / np.float32(32768) for frame in file.decode(audio=0)]
    return np.concatenate([PAUSE, *samples, PAUSE])


def _spectrum(sound: np.ndarray) -> np.ndarray:
    """Log amplitudes [rows, FRAMES_A_ROW × bins]."""
    amplitudes = np.abs(stft(sound, nperseg=WINDOW, noverlap=WINDOW - HOP)[2]).T
    rows = len(amplitudes) // FRAMES_A_ROW
    return np.log(amplitudes[: rows * FRAMES_A_ROW] + 1e-5).reshape(rows, -1)


def _context(sound: np.ndarray) -> np.ndarray:
    """For each row of the trace, the bits around it, whether those rows are blank, and a constant."""
    (trace,) = print_sound([sound]).traces
    rows = signs(trace, -CONTEXT, len(trace) + CONTEXT)
    rows = np.column_stack([rows, 8 * rows.any(axis=1), np.full(len(rows), 8)]).astype(np.float32)
    return sliding_window_view(rows, 2 * CONTEXT + 1, axis=0).reshape(len(trace), -1)


def _learn(sound: np.ndarray) -> np.ndarray:
    context, spectrum = _context(sound), _spectrum(sound)
    rows = min(len(context), len(spectrum))
    context, spectrum = context[:rows], spectrum[:rows]
    return np.linalg.solve(context.T @ context + RIDGE * np.eye(context.shape[1]), context.T @ spectrum)


def _synthesised(spectrum: np.ndarray) -> np.ndarray:
    amplitudes = np.exp(spectrum).reshape(-1, WINDOW // 2 + 1).T
    phases = np.random.default_rng(0).uniform(0, 2 * np.pi, amplitudes.shape)
    for _ in range(PHASE_ROUNDS):
        sound = istft(amplitudes * np.exp(1j * phases), nperseg=WINDOW, noverlap=WINDOW - HOP)[1]
        phases = np.angle(stft(sound, nperseg=WINDOW, noverlap=WINDOW - HOP)[2])[:, : amplitudes.shape[1]]
    return sound


def _recognised(decoder: Decoder, sounds: dict[str, np.ndarray]) -> int:
    right = 0
    for word, sound in sounds.items():
        decoder.start_utt()
        decoder.process_raw((16000 * sound / np.abs(sound).max()).astype("<i2").tobytes(), full_utt=True)
        decoder.end_utt()
        heard = decoder.hyp()
        right += bool(heard and word in heard.hypstr.split())
    return right
