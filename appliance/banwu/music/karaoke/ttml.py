"""TTML, as Apple Music's and YouTube's downloaders save it: a `p` for each line, and often a `span` for each word."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from banwu.errors import BanwuError
from banwu.music.karaoke.cues import OPEN, Cue, cue_of
from banwu.music.timestamps import seconds_of

NAMESPACE = "http://www.w3.org/ns/ttml"
_AGENT, _ROLE = f"{{{NAMESPACE}#metadata}}agent", f"{{{NAMESPACE}#metadata}}role"
_TIME = re.compile(r"((?:\d{1,3}:){0,2}\d{1,8}(?:\.\d{1,9})?)(s|ms)?")


def parse(text: str) -> list[Cue]:
    if NAMESPACE not in text or "<!ENTITY" in text:
        return []
    try:
        root = fromstring(text.strip())
    except (ParseError, ValueError) as error:
        raise BanwuError(f"is damaged: {error}") from error
    return [_cue(line) for line in root.iterfind(".//{*}p") if line.get("begin")]


def _cue(line: Element) -> Cue:
    """A span with a role is a translation, a reading or a backing voice."""
    syllables = [(_time(line, "begin"), _time(line, "end"), line.text or "")]
    for span in line:
        words = "\n" if span.tag.endswith("}br") else "" if span.get(_ROLE) else "".join(span.itertext())
        if span.get("begin") and words:
            syllables.append((_time(span, "begin"), _time(span, "end"), ""))
        start, end, text = syllables[-1]
        syllables[-1] = (start, end, text + words + (span.tail or ""))
    return cue_of(syllables, line.get(_AGENT, ""))


def _time(element: Element, name: str) -> float:
    stamp = element.get(name)
    if not stamp:
        return OPEN
    parts = _TIME.fullmatch(stamp.strip())
    if not parts:
        raise BanwuError(f"has a time of {stamp[:20]!r}, which is not in seconds")
    return seconds_of(parts[1]) / (1000 if parts[2] == "ms" else 1)
