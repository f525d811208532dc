"""The demo's song, "You Sing, I Dance", played by our own synthesiser."""

import re
import wave
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from banwu.files import replacing
from banwu.music.synth import instruments
from banwu.terms import Label

TITLE = "You Sing, I Dance 你唱我跳"
BPM = 128
LEAD_IN = 0.25  # seconds before the first beat
RING = 1.5  # seconds after the last bar
MIDDLE_C = 60
MAJOR = (0, 2, 4, 5, 7, 9, 11)
BREAK_BEATS = 2


@dataclass(frozen=True)
class Part:
    label: Label
    chords: str  # a degree of the scale a bar
    # Two bars a line in numbered notation, a sign a quaver: 0 rests, - holds, ' and , are octaves.
    tune: tuple[str, ...]
    words: tuple[str, ...] = ()
    breaks: bool = False  # the band stops before the next part


CHORUS = Part(
    "chorus",
    "45364511",
    ("6-656-1'- 7-65--00", "5-535-7- 1'-76--00", "6-656-1'- 2'-1'7--00", "3'-2'1'2'-3'- 1'-----00"),
    (
        "You sing the song and I will dance",
        "你来唱歌我来伴舞",
        "Left foot, right foot, give it a chance",
        "跟上我的脚步",
    ),
)
VERSE = Part(
    "verse",
    "64156415",
    ("03323-1- 2-6,---00", "03323-5- 3-2---00", "03323-1- 2-6,---00", "03356-5- 67--0000"),
    ("今晚的灯亮起来", "把烦恼留在门外", "Take the mic and hum a-long", "I've been wait-ing for this song"),
)
SECOND_VERSE = replace(
    VERSE,
    words=("月亮挂在窗户边", "朋友围成一个圈", "No one cares if you're off key", "Turn it up and spin with me"),
)
BRIDGE = Part(
    "bridge", "2345", ("4-4-3-4- 5-----00", "6-6-5-6- 7-2'-0000"), ("再来一首吧", "Hold your breath, here we go"), True
)
INTRO = Part("intro", "1564", ("1'-51'-53'- 2'-52'-57-", "1'-61'-63'- 4'-3'1'-65-"))
OUTRO = Part("outro", "6451", ("1'-61'-63'- 4'-3'1'-65-", "2'-52'-57- 1'-------"))
FORM = (INTRO, replace(VERSE, breaks=True), CHORUS, SECOND_VERSE, CHORUS, BRIDGE, CHORUS, OUTRO)


def write_demo_song(folder: Path) -> Path:
    """Write the song, with its LRC beside it, and return its path."""
    path = folder / f"{TITLE}.wav"
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(path.with_suffix(".lrc")) as scratch:
        scratch.write_text(lrc(FORM, BPM), encoding="utf-8")
    with replacing(path) as scratch, wave.open(str(scratch), "wb") as file:
        file.setparams((2, 2, instruments.RATE, 0, "NONE", ""))
        file.writeframes(perform(FORM, BPM).tobytes())
    return path


def starts(form: Sequence[Part], bpm: float, beats: int = 4) -> np.ndarray:
    """When each part starts, and when the last one ends."""
    return LEAD_IN + np.cumsum([0, *(len(part.chords) for part in form)]) * beats * 60 / bpm


def perform(form: Sequence[Part], bpm: float, beats: int = 4, key: int = 0) -> np.ndarray:
    """[samples, 2] of int16 at `instruments.RATE`, with so many beats a bar, `key` semitones above C."""
    times, beat = starts(form, bpm, beats), 60 / bpm
    mix = instruments.StereoMix(times[-1] + RING)
    for part, start in zip(form, times, strict=False):
        for bar in range(len(part.chords)):
            _accompany(mix, part, bar, start + bar * beats * beat, beat, beats, MIDDLE_C + key)
        for line in range(len(part.tune)):
            for count, (at, length, step) in enumerate(_notes(part, line, beats)):
                _lead(mix, part, start + at * beat, length * beat, MIDDLE_C + key + _semitones(step), count, beat)
    return mix.master()


def lrc(form: Sequence[Part], bpm: float) -> str:
    """The words in 4/4, with a stamp on each syllable."""
    rows = [f"[ti:{TITLE}]"]
    for part, start in zip(form, starts(form, bpm), strict=False):
        for line, words in enumerate(part.words):
            notes = list(_notes(part, line, 4))
            counts = [*(at for at, _, _ in notes), notes[-1][0] + notes[-1][1]]
            stamps = ["{:02.0f}:{:05.2f}".format(*divmod(round(start + at * 60 / bpm, 2), 60)) for at in counts]
            syllables = [*re.findall(r"[A-Za-z',]+ ?|[^-]", words), ""]
            rows.append(f"[{stamps[0]}]" + "".join(f"<{s}>{text}" for s, text in zip(stamps, syllables, strict=True)))
    return "\n".join(rows) + "\n"


def _semitones(step: int) -> int:
    return 12 * (step // 7) + MAJOR[step % 7]


def _notes(part: Part, line: int, beats: int) -> Iterator[tuple[float, float, int]]:
    """Start and length in beats, and step of the scale. A bar of three drops its fourth beat."""
    for bar, signs in enumerate(part.tune[line].split(), 2 * line):
        quaver = 0
        for degree, octave, held in re.findall(r"(\d)([',]?)(-*)", signs):
            length = min(1 + len(held), 2 * beats - quaver)
            if degree != "0" and length > 0:
                yield bar * beats + quaver / 2, length / 2, int(degree) - 1 + {"'": 7, ",": -7, "": 0}[octave]
            quaver += 1 + len(held)


def _lead(
    mix: instruments.StereoMix, part: Part, at: float, seconds: float, pitch: int, count: int, beat: float
) -> None:
    sound = (
        instruments.voice(pitch, seconds, count % 4) if part.words else instruments.pluck(pitch + 12, seconds + beat)
    )
    gain = 0.3 if part.label == "chorus" else 0.22
    mix.add(sound, at, gain)
    mix.add(sound, at + beat / 2, gain / 6, -0.8)
    mix.add(sound, at + beat, gain / 9, 0.8)
    if part.label == "chorus":
        mix.add(instruments.voice(pitch - 12, seconds, count % 4), at + 0.012, 0.11, 0.3)


def _accompany(
    mix: instruments.StereoMix, part: Part, bar: int, start: float, beat: float, beats: int, tonic: int
) -> None:
    last, chorus = bar == len(part.chords) - 1, part.label == "chorus"
    root = int(part.chords[bar]) - 1
    chord = sorted(tonic - 5 + (_semitones(root + third) + 5) % 12 for third in (0, 2, 4))
    low = tonic - 29 + (_semitones(root) + 5) % 12
    if last and part.label == "outro":
        ring = beats * beat + RING
        for sound in (
            instruments.kick(),
            instruments.cymbal(2.0),
            *(instruments.pluck(pitch, ring) for pitch in (low, *chord)),
        ):
            mix.add(sound, start, 0.25)
        return
    played = beats - BREAK_BEATS if last and part.breaks else beats
    if bar % 4 == 0 and (chorus or bar == 0):
        mix.add(instruments.cymbal(2.0), start, 0.35 if chorus else 0.18, 0.3)
    for pitch, pan in zip(chord, (-0.6, 0.6, 0), strict=True):
        mix.add(instruments.pad(pitch, played * beat, 16 if chorus else 3), start, 0.11 if chorus else 0.05, pan)
    for quaver in range(2 * played):
        at, offbeat = start + quaver * beat / 2, quaver % 2
        _drum(mix, part.label, quaver, at, beats)
        if chorus or (part.label != "intro" and quaver in (0, 3, 4, 6)):
            mix.add(
                instruments.bass(low + 12 if chorus and offbeat else low, beat * 0.48), at, 0.3 if quaver == 0 else 0.22
            )
        if part.words:
            pitch = chord[(0, 2, 1, 2)[quaver % 4]] + (12 if chorus else 0)
            mix.add(instruments.pluck(pitch, beat), at, 0.08, 0.5 - offbeat)


def _drum(mix: instruments.StereoMix, label: Label, quaver: int, at: float, beats: int) -> None:
    chorus = label == "chorus"
    count, offbeat = divmod(quaver, 2)
    if offbeat:
        mix.add(instruments.cymbal(0.25 if chorus else 0.07), at, 0.2 if chorus else 0.1, 0.3)
        return
    mix.add(instruments.cymbal(0.07), at, 0.13, 0.3)
    if count == 0 or (beats == 4 and (chorus or count == 2)):
        mix.add(instruments.kick(), at, 0.55 if chorus else 0.42)
    if count % 2 or (beats == 3 and count):
        mix.add(instruments.snare(), at, {"chorus": 0.42, "intro": 0.14}.get(label, 0.26))
