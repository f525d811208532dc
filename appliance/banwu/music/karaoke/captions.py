"""SubRip and WebVTT captions. FFmpeg finds the cues, and their own markup gives word times and voices."""

import html
import io
import re
from contextlib import suppress
from itertools import islice

import av

from banwu.music.karaoke.cues import MOST_LINES, Cue, cue_of
from banwu.music.timestamps import seconds_of

_WORD_TIME = re.compile(r"<((?:\d{1,3}:)?\d\d:\d\d\.\d{3})>")
_VOICE = re.compile(r"<v(?:\.[^ <>]*)? +([^<>]{1,60})>")
_MARKUP = re.compile(r"<r([tp])>[^<]*(?:</r\1>)?|</?[a-zA-Z][^<>]*>|\{\\[^{}]*\}")  # a ruby's reading goes with it


def parse(text: str) -> list[Cue]:
    if "-->" not in text:
        return []
    kind, cues = "webvtt" if "WEBVTT" in text[:20] else "srt", []
    with suppress(av.FFmpegError), av.open(io.BytesIO(text.encode(errors="replace")), "r", kind) as container:
        for packet in islice(container.demux(), MOST_LINES + 1):
            if packet.pts is not None and packet.time_base:
                start = float(packet.pts * packet.time_base)
                end = start + float((packet.duration or 0) * packet.time_base)
                cues += _cues(start, end, bytes(packet).decode(errors="replace"))
    return cues


def _cues(start: float, end: float, payload: str) -> list[Cue]:
    before, *voiced = _VOICE.split(payload)
    spans = [("", before)] if before.strip() or not voiced else []
    cues = []
    for voice, span in [*spans, *zip(voiced[::2], voiced[1::2], strict=True)]:
        first, *rest = _WORD_TIME.split(span)
        times = [start, *map(seconds_of, rest[::2])]
        words = [html.unescape(_MARKUP.sub("", word)) for word in (first, *rest[1::2])]
        cues.append(cue_of(zip(times, [*times[1:], end], words, strict=True), voice))
    return cues
