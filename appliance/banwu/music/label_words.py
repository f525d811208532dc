"""The words in which people write labels."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from banwu.errors import BanwuError
from banwu.music.labels import FASTEST, MOST_SECTIONS, SLOWEST, Labels, Mark
from banwu.music.timestamps import clock, seconds_of
from banwu.tag_words import METER_WORDS, SECTION_WORDS, STYLE_WORDS, look_up
from banwu.terms import LONGEST_SONG, Meter
from banwu.text import plain

TEMPO_WORDS = {"half": 0.5, "减半": 0.5, "減半": 0.5, "半速": 0.5, "double": 2.0, "加倍": 2.0, "倍速": 2.0}
AUTO_WORDS = ("auto", "自动", "自動")

_DATE = r"\d{4}[-/.]\d+[-/.]\d+.*|\d+[-/]\d+[-/]\d+|\d+月\d+日|\d+-[a-z]{3}|[a-z]{3}-\d+"


LastsUntil = Callable[[float], bool]  # whether the song goes on until a time; true where that is not known


def read_changes(
    written: Mapping[str, str], heard_tempo: Callable[[], float], lasts_until: LastsUntil = lambda _: True
) -> dict[str, Any]:
    """New values for fields of `Labels`, from what a person wrote. A blank changes nothing and "auto" gives None.

    `heard_tempo` is called only for "half" and "double", and gives the song's tempo without any tempo label.
    """
    readers: dict[str, Callable[[str], object]] = {
        "style": lambda text: look_up(text, STYLE_WORDS, "style"),
        "tempo": lambda text: _tempo(text, heard_tempo),
        "meter": _meter,
        "downbeat": lambda text: _seconds(_decimal(text), lasts_until),
        "sections": lambda text: _sections(text, lasts_until),
    }
    unknown = written.keys() - readers.keys()
    if unknown:
        raise BanwuError(f"there is no label {min(unknown)!r}: use {', '.join(readers)}")
    texts = {field: plain(text) for field, text in written.items()}
    return {field: None if text in AUTO_WORDS else readers[field](text) for field, text in texts.items() if text}


def write_labels(labels: Labels) -> dict[str, str]:
    """Each field as `read_changes` reads it, or blank."""
    return {
        "style": labels.style or "",
        "tempo": "" if labels.tempo is None else f"{labels.tempo:g}",
        "meter": labels.meter or "",
        "downbeat": "" if labels.downbeat is None else f"{labels.downbeat:.7g}",
        "sections": "; ".join(f"{clock(mark.start, 2)} {mark.label}" for mark in labels.sections or ()),
    }


def _meter(text: str) -> Meter:
    if re.fullmatch(_DATE, text):
        raise BanwuError(f"the meter {text!r} was turned into a date: format the column as text, or write 3 or 4")
    return look_up(re.sub(r"[\s'拍]|\.0+$", "", text.replace("⁄", "/")), METER_WORDS, "meter")


def _decimal(text: str) -> str:
    return re.sub(r"(bpm|s|sec|秒)$", "", text).rstrip().replace(",", ".")


def _tempo(text: str, heard_tempo: Callable[[], float]) -> float:
    number = _decimal(text)
    if text in TEMPO_WORDS:
        tempo = heard_tempo() * TEMPO_WORDS[text]
        if not tempo:
            raise BanwuError("no steady beat was heard, so give the tempo in beats a minute")
    elif re.fullmatch(r"\d+(\.\d*)?(e\+?\d\d?)?", number):
        tempo = float(number)
    else:
        raise BanwuError(f"{text[:40]!r} is no tempo: use half, double or beats a minute")
    if not SLOWEST <= tempo <= FASTEST:
        raise BanwuError(f"a tempo of {tempo:g} is not between {SLOWEST} and {FASTEST} beats a minute")
    return round(tempo, 2)


def _seconds(text: str, lasts_until: LastsUntil) -> float:
    if not re.fullmatch(r"(?:\d{1,3}:){0,2}\d{1,4}(?:\.\d+)?", text):
        raise BanwuError(f"{text[:40]!r} is no time: write seconds (65.5) or minutes and seconds (1:05.5)")
    seconds = seconds_of(text)
    typed = re.fullmatch(r"(\d+:\d+):00", text)  # a spreadsheet takes 0:12 for twelve minutes
    if seconds and typed:
        if seconds <= LONGEST_SONG and lasts_until(seconds):
            raise BanwuError(
                f"{text} may be {seconds_of(typed[1]):g} or {seconds:g} seconds: write one of those numbers instead"
            )
        seconds = seconds_of(typed[1])
    if seconds > LONGEST_SONG:
        raise BanwuError(f"the time {text} is past two hours")
    if not lasts_until(seconds):
        raise BanwuError(f"the time {text} is past the end of the song")
    return round(seconds, 3)


def _sections(text: str, lasts_until: LastsUntil) -> tuple[Mark, ...]:
    """ "0:00 intro; 0:12 verse", in either order, with any separator. The end of a range is the next start."""
    text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    tokens = re.findall(r"(\d[\d:.]*\d|\d)(?:s\b|秒)?(?:\s*[-–~]\s*\d[\d:.]*)?|([^\W\d]+(?:-[a-z]+)?)", text)
    starts = [_seconds(time, lasts_until) for time, _ in tokens if time]
    labels = [look_up(word, SECTION_WORDS, "section") for _, word in tokens if word]
    if not labels or len(starts) != len(labels):
        raise BanwuError("each section needs one start and one name, as in '0:00 intro; 0:12 verse; 0:45 chorus'")
    if starts != sorted(set(starts)):
        raise BanwuError("each section must start later than the one before it")
    if len(starts) > MOST_SECTIONS:
        raise BanwuError(f"a song can have at most {MOST_SECTIONS} sections")
    return tuple(map(Mark, starts, labels))
