"""The lyrics of Kugou (KRC), NetEase (YRC) and QQ Music (QRC): `[start,length]` and words, in milliseconds."""

import html
import re

from banwu.music.karaoke.cues import Cue, cue_of
from banwu.music.karaoke.lrc import offset

_LINE = re.compile(r"\s*\[(\d{1,8}),(\d{1,8})\](.*)")
_KUGOU = re.compile(r"<(-?\d{1,8}),(-?\d{1,8}),-?\d{1,8}>")  # before its word, and from the start of the line
_NETEASE = re.compile(r"\((\d{1,8}),(\d{1,8}),\d{1,8}\)")  # before its word
_QQ = re.compile(r"\((\d{1,8}),(\d{1,8})\)")  # after its word
_QQ_ATTRIBUTE = 'LyricContent="'  # QQ Music wraps the lines in XML, though often without escaping their quotes


def parse(text: str) -> list[Cue]:
    if _QQ_ATTRIBUTE in text:
        text = html.unescape(text.partition(_QQ_ATTRIBUTE)[2].rpartition('"')[0])
    shift, cues = offset(text), []
    for line in filter(None, map(_LINE.match, text.splitlines())):
        words = _words(int(line[1]), line[3]) or [(int(line[1]), int(line[2]), line[3])]
        cues.append(cue_of((at / 1000 + shift, (at + length) / 1000 + shift, word) for at, length, word in words))
    return cues


def _words(line_start: int, text: str) -> list[tuple[int, int, str]]:
    for stamp in (_KUGOU, _NETEASE, _QQ):
        parts = stamp.split(text)
        if len(parts) > 1:
            origin = line_start if stamp is _KUGOU else 0
            words = parts[0::3] if stamp is _QQ else parts[3::3]
            stamps = zip(parts[1::3], parts[2::3], words, strict=False)
            return [(origin + int(start), int(length), word) for start, length, word in stamps]
    return []
