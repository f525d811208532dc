"""Who sings each line of a duet, from the marks that files put before the words."""

import re
from collections import Counter

from msgspec.structs import replace

from banwu.music.karaoke.cues import Cue
from banwu.terms import Singer
from banwu.text import plain, vocabulary

_MARKS: dict[Singer, str] = {
    "male": "男 男声 男聲 男生 男唱 m man boy",
    "female": "女 女声 女聲 女生 女唱 f woman girl",
    "both": "合 合唱 合声 合聲 齐 齊 齐唱 齊唱 男女 男女合 男女合唱 全 全体 全體 d duet all together p3 v3 v1000",
    "1": "v1 p1",
    "2": "v2 p2",
}
SINGERS = {mark: singer for mark, singer in vocabulary(_MARKS).items() if not mark.isdigit()}
_SUNG_IN_BRACKETS = ("man", "boy", "woman", "girl", "all", "together")  # by the backing singers
_MARK = re.compile(
    r"\s*(?:[(（【\[]\s*(?P<bracketed>[^()（）【】\[\]:：]{1,24}?)\s*[:：]?\s*[)）】\]]\s*[:：]?"
    r"|(?P<bare>[^\W\d][\w .&/+、]{0,23}?)\s*[:：])\s*"
)
QUOTES_SPEECH = re.compile(r"(?:[说說问問道喊想唱写寫]|\b(?:say|says|said|sing|singing|asked|like))$")
_SEVERAL_NAMES = re.compile(r"[&/+、]| and ")


def leading_mark(text: str) -> tuple[str, int]:
    """The usual mark that the text starts with, and its length; "" and 0 if it has none."""
    found = _MARK.match(text)
    if not found or _label(found) not in SINGERS or (found["bracketed"] and _label(found) in _SUNG_IN_BRACKETS):
        return "", 0
    return _label(found), found.end()


def with_voices(cues: list[Cue]) -> list[Cue]:
    """Marks move from the text to `voice`. Rows that each have a mark become cues of their own."""
    names = _singers_names(cues)
    marked = []
    for cue in cues:
        rows = cue.rows() if "\n" in cue.text else []
        each_row_has_a_voice = rows and all(_without_mark(row, names) is not row for row in rows)
        marked += [_without_mark(row, names) for row in (rows if each_row_has_a_voice else [cue])]
    return marked


def with_singers(cues: list[Cue]) -> list[Cue]:
    """A mark holds until the next. Voices that have names are numbered as they come in."""
    voices = dict.fromkeys(plain(cue.voice) for cue in cues if cue.voice)
    singers: dict[str, Singer] = {}
    soloists = 0
    for voice in voices:
        if voice in SINGERS or _SEVERAL_NAMES.search(voice):
            singers[voice] = SINGERS.get(voice, "both")
        else:
            singers[voice] = "2" if soloists % 2 else "1"
            soloists += 1
    if set(singers.values()) == {"1"}:
        return cues
    singer: Singer = ""
    sung = []
    for cue in cues:
        singer = singers.get(plain(cue.voice), singer)
        sung.append(replace(cue, singer=singer))
    return sung


def _without_mark(cue: Cue, names: set[str]) -> Cue:
    voice, length = leading_mark(cue.text)
    found = _MARK.match(cue.text)
    if not voice and found and _label(found) in names:
        voice, length = _label(found), found.end()
    return replace(cue.part(length), voice=voice) if voice else cue


def _singers_names(cues: list[Cue]) -> set[str]:
    """A word before a colon is a name if it has a line to itself, or if it takes turns with another such word."""
    alone, counts = set(), Counter[str]()
    for cue in cues:
        found = _MARK.match(cue.text)
        if found and re.search("[:：【]", found[0]) and not QUOTES_SPEECH.search(_label(found)):
            counts[_label(found)] += 1
            if found.end() == len(cue.text):
                alone.add(_label(found))
    recurring = {label for label, count in counts.items() if count > 1 and label not in SINGERS}
    names = alone | (recurring if len(recurring) > 1 else set())
    return names | {label for label in counts if names & set(map(str.strip, _SEVERAL_NAMES.split(label)))}


def _label(mark: re.Match[str]) -> str:
    return plain(mark["bracketed"] or mark["bare"])
