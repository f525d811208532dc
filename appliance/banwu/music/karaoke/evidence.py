"""Choosing, from the files beside and inside a song, the lyrics and the score that fit it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from banwu.errors import BanwuError, FileError
from banwu.music.hearing.hear import Hearing
from banwu.music.karaoke import captions, krc, ksc, lrc, midi, music_apps, ttml, ultrastar
from banwu.music.karaoke.cues import LARGEST, MOST_LINES, Cue, cue_of
from banwu.music.karaoke.fit import OVERRUN, misfit
from banwu.music.karaoke.lines import cut_off, sung
from banwu.music.karaoke.score_pulse import find_shift
from banwu.music.karaoke.sidecars import SCORE_SUFFIXES, is_named_for, name_key, sidecars
from banwu.terms import LyricLine
from banwu.text import decode_text, read_limited


@dataclass
class Evidence:
    lyrics: tuple[LyricLine, ...] = ()
    score: midi.Score | None = None
    shift: float = 0.0  # seconds from the score's clock to the song's
    warnings: list[str] = field(default_factory=list)


def gather(song: Path, hearing: Hearing) -> Evidence:
    """The first lyrics that fit, and the first score. What is beside the song comes before what is inside it."""
    evidence = Evidence()
    own_score = song.suffix.lower() in SCORE_SUFFIXES
    beside = [path for path in sidecars(song) if not (own_score and path.suffix.lower() in SCORE_SUFFIXES)]
    sources: list[Path | bytes] = [*beside, *hearing.enclosed]
    for source in sources:
        is_score = source.suffix.lower() in SCORE_SUFFIXES if isinstance(source, Path) else midi.is_midi(source)
        if not is_score and evidence.lyrics:
            continue
        try:
            lines = _use_score(evidence, source, song, hearing) if is_score else _lines_of(source, song)
            if lines and not evidence.lyrics:
                reason = None if is_score else misfit(lines, hearing)
                if reason:
                    raise BanwuError(reason)
                evidence.lyrics = cut_off(lines, hearing.duration + OVERRUN)
        except BanwuError as error:
            cause = error.cause if isinstance(error, FileError) else error
            evidence.warnings.append(f"has {_described(source, is_score)}, ignored because the file {cause}")
    return evidence


def _described(source: Path | bytes, is_score: bool) -> str:
    if isinstance(source, Path):
        return f"{source.name} beside it"
    return "a score inside it" if is_score else "lyrics inside it"


def read_lyrics(content: bytes, song_name: str = "") -> tuple[LyricLine, ...]:
    """The sung lines of a lyric file. Its content tells its format, since a suffix often does not."""
    unpacked = krc.unpack(content, LARGEST) if content.startswith(krc.MAGIC) else content
    text = decode_text(lrc.without_name_tags(unpacked), anywhere=True)
    return _parse(text.replace("\0", ""), song_name)  # FFmpeg would end a subtitle file at a NUL


def _parse(text: str, song_name: str) -> tuple[LyricLine, ...]:
    for cues in _readings(text, song_name):
        if len(cues) > MOST_LINES:
            raise BanwuError(f"has more than {MOST_LINES:,} lines")
        found = sung(cues)
        if found:
            return found
    return ()


def _readings(text: str, song_name: str) -> Iterator[list[Cue]]:
    yield music_apps.parse(text)
    yield ksc.parse(text)
    yield lrc.parse(text)
    yield ultrastar.parse(text, song_name)
    yield ttml.parse(text)
    if "[events]" in text.lower():
        from banwu.music.karaoke import ass  # its library takes 20 ms to load

        yield ass.parse(text)
    yield captions.parse(text)


def _lines_of(source: Path | bytes, song: Path) -> tuple[LyricLine, ...]:
    if isinstance(source, bytes):
        return read_lyrics(source)
    if not is_named_for(source, song) and not _is_ultrastar_for(source, song):
        return ()
    lines = read_lyrics(read_limited(source, LARGEST), song.name)
    if not lines and source.suffix.lower() != ".txt":  # a text may be anything, so it earns no warning
        raise BanwuError("has no timed words")
    return lines


def _is_ultrastar_for(text: Path, song: Path) -> bool:
    """Whether a text of another name is an UltraStar file for this song."""
    try:
        content = read_limited(text, LARGEST)
    except FileError:
        return False
    if b"#BPM" not in content.upper().replace(b"\0", b""):
        return False
    return name_key(song.name) in map(name_key, ultrastar.named_files(decode_text(content, anywhere=True)))


def _use_score(evidence: Evidence, source: Path | bytes, song: Path, hearing: Hearing) -> tuple[LyricLine, ...]:
    """Keep a score if it is the first that fits, and return its words."""
    if evidence.score:
        return ()
    score = midi.read_score(source) if isinstance(source, Path) else midi.parse(source)
    shift = 0.0 if song.suffix.lower() in SCORE_SUFFIXES else find_shift(score, hearing)
    if shift is None:
        raise BanwuError("has notes that do not keep time with the recording")
    evidence.score, evidence.shift = score, shift
    return sung(cue_of((s.start + shift, s.end + shift, s.text) for s in line.syllables) for line in score.lines)
