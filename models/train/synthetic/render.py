"""Playing a score through FluidSynth, and mixing it like a record."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy import signal

from banwu.music.hearing.spectrogram import SAMPLE_RATE

from .score import Score, write_midi
from .singer import sing

SYSTEM_FONTS = (Path("/usr/share/sounds/sf2/FluidR3_GM.sf2"), Path("/usr/share/sounds/sf2/TimGM6mb.sf2"))
RING = 2.0  # seconds kept after the last beat


def render(score: Score, font: Path | None, rng: np.random.Generator, voice: np.ndarray | None = None) -> np.ndarray:
    """Mono float32 at SAMPLE_RATE. With no `font` the band plays bare tones. A recorded `voice` replaces the singer."""
    band = _play(score, font) if font else _beep(score, rng)
    # Records have far more bass than sound fonts.
    band += rng.uniform(0, 5) * signal.sosfilt(
        signal.butter(1, rng.uniform(60, 140), fs=SAMPLE_RATE, output="sos"), band
    )
    if voice is None and len(score.sung):
        voice = sing(score.sung, len(band), rng)
    mix = band / (band.std() + 1e-9)
    if font or rng.random() < 0.3:
        mix = _reverberate(mix, rng)
    if voice is not None:
        lead = _reverberate(voice[: len(mix)].astype(np.float32), rng)
        mix[: len(lead)] += lead * 10 ** (rng.uniform(-9, 2) / 20)
    return master(mix, rng)


def _play(score: Score, font: Path) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        midi, raw = Path(folder, "score.mid"), Path(folder, "sound.raw")
        write_midi(score.parts, midi)
        options = f"-niq -R0 -C0 -r{SAMPLE_RATE} -Traw -Ofloat -o synth.dynamic-sample-loading=1 -o synth.polyphony=96"
        subprocess.run(["fluidsynth", *options.split(), "-F", raw, font, midi], check=True, capture_output=True)
        stereo = np.fromfile(raw, np.float32)
    sound = stereo[::2] + stereo[1::2]
    samples = int((score.beats[-1] + RING) * SAMPLE_RATE)
    return np.pad(sound[:samples], (0, max(0, samples - len(sound))))


def _beep(score: Score, rng: np.random.Generator) -> np.ndarray:
    """A few harmonics and a bare envelope, like a music box or a cheap karaoke synthesiser."""
    sound = np.zeros(int((score.beats[-1] + RING) * SAMPLE_RATE), np.float32)
    for part in score.parts:
        harmonics, roll_off = np.arange(1, rng.integers(2, 8), dtype=np.float32), rng.uniform(0.7, 2)
        attack, decay = 10 ** rng.uniform(-4, -1.5), 10 ** rng.uniform(-0.5, 0.9)
        for start, end, pitch, velocity in part.notes.tolist():
            place = sound[int(start * SAMPLE_RATE) :][: int(min(end - start + 0.05, 3) * SAMPLE_RATE)]
            time = np.arange(len(place), dtype=np.float32) / SAMPLE_RATE
            tone = np.sin(np.outer(time, 2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * harmonics)) @ harmonics**-roll_off
            envelope = np.minimum(time / attack, 1) * np.minimum(time[::-1] / 0.02, 1) * np.exp(-decay * time)
            place += tone * envelope * velocity * part.volume
    return sound


def _reverberate(sound: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    time = np.arange(int(rng.uniform(0.3, 2.5) * SAMPLE_RATE)) / SAMPLE_RATE
    tail = signal.lfilter([1], [1, -rng.uniform(0, 0.8)], rng.normal(size=len(time))) * 1e-3 ** (time / time[-1])
    tail[: int(rng.uniform(0.005, 0.04) * SAMPLE_RATE)] = 0
    tail *= 10 ** (rng.uniform(-22, -2) / 20) / np.linalg.norm(tail)
    return sound + signal.oaconvolve(sound, tail.astype(np.float32))[: len(sound)]


def master(mix: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Compress and saturate, by any amount from none to a loud record's."""
    mix = mix / (mix.std() + 1e-9)
    decay = np.exp(-1 / (rng.uniform(0.02, 0.3) * SAMPLE_RATE))
    power = signal.lfilter([1 - decay], [1, -decay], mix**2)
    mix = mix * np.maximum(power, 0.3) ** -rng.uniform(0, 0.3)
    return (0.9 * np.tanh(mix * rng.uniform(0.1, 0.5))).astype(np.float32)
