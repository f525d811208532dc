"""ASS and SSA subtitles, with Aegisub's karaoke: `{\\k25}` starts a syllable of 25 centiseconds."""

import re
import warnings
from dataclasses import dataclass, field

from pysubs2 import SSAEvent, SSAFile

from banwu.music.karaoke.cues import Cue, cue_of, script_of
from banwu.music.karaoke.voices import SINGERS
from banwu.text import plain

SAME_ROW = 12  # pixels by which an effect may lift a word
WORD_GAP = 1000  # milliseconds after its line's other words have gone, within which a word may still appear

_EVENT = re.compile(r"^[ \t]*+(?:Dialogue|Comment):[^,\n]*(?:, *\d{1,2}:\d{1,2}:\d{1,2}\.\d{1,3} *){2},.*", re.M | re.A)
_SPAN = re.compile(r"(\{[^{}]*\})?([^{]*)")
_SYLLABLE = re.compile(r"\\(kt|K|k[fo]?)(\d{1,6}(?:\.\d*)?)")
_DRAWING = re.compile(r"\\p(\d)")
_POSITION = re.compile(r"\\(?:pos|move)\(\s*(-?\d{1,6})[\d.]*\s*,\s*(-?\d{1,6})")
_NEVER_SUNG = re.compile(
    r"(?<![a-z])(?:furi(?:gana)?|ruby|title|signs?|credits?|staff|notes?)(?![a-z])"
    r"|标题|標題|注释|註釋|注音",
    re.IGNORECASE,
)


def parse(text: str) -> list[Cue]:
    events = _sung_events(_load(text))
    fragments = [event for event in events if _is_fragment(event)]
    drawn_word_by_word = len(fragments) > len(events) / 2
    if not drawn_word_by_word:
        return list(map(_cue, events))
    return [*(_cue(event) for event in events if not _is_fragment(event)), *_assembled(fragments)]


def _load(text: str) -> SSAFile:
    """Only the events whose times can be read, since the library would refuse the whole file for one that cannot."""
    with warnings.catch_warnings(action="ignore"):
        return SSAFile.from_string("\n".join(["[Events]", *_EVENT.findall(text)]), "ass")


def _sung_events(script: SSAFile) -> list[SSAEvent]:
    """Aegisub's templater keeps each original line as a comment, beside the many effects that it makes of it."""
    originals = [event for event in script if event.is_comment and event.effect.strip().lower() == "karaoke"]
    shown = [event for event in script if not event.is_comment and not (originals and event.effect.strip() == "fx")]
    events = [*originals, *shown]
    return [event for event in events if not _NEVER_SUNG.search(event.style)] or events


def _cue(event: SSAEvent) -> Cue:
    start, end = event.start / 1000, event.end / 1000
    syllables, time, is_drawing = [(start, start, "")], start, False
    for override, words in _SPAN.findall(event.text):
        for tag, centiseconds in _SYLLABLE.findall(override):
            if tag == "kt":
                time = start + float(centiseconds) / 100
            else:
                syllables.append((time, time + float(centiseconds) / 100, ""))
                time = syllables[-1][1]
        for scale in _DRAWING.findall(override):
            is_drawing = scale != "0"
        if not is_drawing:
            began, until, text = syllables[-1]
            syllables[-1] = (began, until, text + re.sub(r"\\[nh]", " ", words).replace("\\N", "\n"))
    if len(syllables) == 1:
        return cue_of([(start, end, syllables[0][2])], _voice(event))
    return cue_of(_without_furigana(syllables), _voice(event))


def _without_furigana(syllables: list[tuple[float, float, str]]) -> list[tuple[float, float, str]]:
    """`港|み` gives a character and its reading, and each `#|な` after it goes on with that reading."""
    kept: list[tuple[float, float, str]] = []
    for start, end, text in syllables:
        word = re.split("[|｜]", text)[0]
        if word.strip() in ("#", "＃") and kept:
            kept[-1] = (kept[-1][0], end, kept[-1][2])
        else:
            kept.append((start, end, word))
    return kept


def _voice(event: SSAEvent) -> str:
    return event.style if plain(event.style) in SINGERS else event.name.strip()


def _is_fragment(event: SSAEvent) -> bool:
    words = event.plaintext.split()
    is_one_word = len(words) == 1 and (len(words[0]) <= 2 or _is_spaced(words[0]))
    return is_one_word and _POSITION.search(event.text) is not None


def _is_spaced(word: str) -> bool:
    return script_of(word) not in ("chinese", "japanese")


@dataclass
class _Row:
    """A line whose words are each placed on the screen by events of their own."""

    height: int
    end: int
    words: dict[int, SSAEvent] = field(default_factory=dict)  # by their distance from the left


def _assembled(fragments: list[SSAEvent]) -> list[Cue]:
    rows: list[_Row] = []
    for event in sorted(fragments, key=lambda event: event.start):
        left, height = map(int, _POSITION.findall(event.text)[0])
        row = next((row for row in reversed(rows[-4:]) if abs(row.height - height) <= SAME_ROW), None)
        if not row or not _continues(row, event, left):
            row = _Row(height, event.end)
            rows.append(row)
        row.words.setdefault(left, event)
        row.end = max(row.end, event.end)
    return list(map(_row_cue, rows))


def _continues(row: _Row, event: SSAEvent, left: int) -> bool:
    if left in row.words:
        return row.words[left].plaintext == event.plaintext and event.start <= row.end
    return event.start < row.end or (left > max(row.words) and event.start < row.end + WORD_GAP)


def _row_cue(row: _Row) -> Cue:
    events = [row.words[left] for left in sorted(row.words)]
    words = [event.plaintext.strip() for event in events]
    words = [word + " " if _is_spaced(word) else word for word in words]
    starts = [event.start / 1000 for event in events]
    if len(set(starts)) == 1:
        return cue_of([(starts[0], row.end / 1000, "".join(words))], _voice(events[0]))
    return cue_of(zip(starts, [*starts[1:], row.end / 1000], words, strict=True), _voice(events[0]))
