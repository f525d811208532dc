import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from banwu.errors import BanwuError
from banwu.music.karaoke.midi import parse

BEAT = b"\x60"  # 96 ticks, half a second
FIRST, SECOND, END = b"\0\x90\x3c\x40", BEAT + b"\x90\x3e\x40", b"\0\xff\x2f\0"


def chunk(body, name=b"MTrk", error=0):
    return name + struct.pack(">I", len(body) + error) + body


def midi(*chunks, layout=1, tracks=1, division=b"\0\x60"):
    return chunk(struct.pack(">HH", layout, tracks) + division, b"MThd") + b"".join(chunks)


def starts(content):
    return parse(content).notes["start"].tolist()


ODD_EVENTS = {
    "key of mode 255": b"\xff\x59\x02\0\xff",
    "key of 8 sharps": b"\xff\x59\x02\x08\0",
    "odd SMPTE offset": b"\xff\x54\x05\xff\x63\x63\x63\xff",
    "unknown meta event": b"\xff\x60\x02ab",
    "empty sequence number": b"\xff\0\0",
    "short time signature": b"\xff\x58\x01\x04",
    "tempo of zero": b"\xff\x51\x03\0\0\0",
    "system exclusive with high bytes": b"\xf0\x03\xff\x80\xf7",
    "live clock": b"\xf8",
    "controller out of range": b"\xb0\x07\xff",
}


@pytest.mark.parametrize("event", ODD_EVENTS.values(), ids=ODD_EVENTS)
def test_an_odd_event_is_stepped_over_and_its_time_still_passes(event):
    assert starts(midi(chunk(FIRST + BEAT + event + SECOND + END))) == [0, 1]


ODD_FILES = {
    "unknown chunk": midi(chunk(b"MTrk inside", b"XFIH"), chunk(FIRST + SECOND + END), chunk(b"x", b"XFKM")),
    "too many tracks stated": midi(chunk(FIRST + SECOND + END), tracks=9),
    "length too long": midi(chunk(FIRST + END, error=5), chunk(SECOND + END)),
    "length too short": midi(chunk(FIRST + SECOND + END, error=-7)),
    "padding between tracks": midi(chunk(FIRST + END), b"\0", chunk(SECOND + END), bytes(40)),
    "cut off": midi(chunk(FIRST + SECOND + SECOND + END))[:-5],
    "running status after a text": midi(chunk(FIRST + b"\0\xff\x01\x01a" + BEAT + b"\x3e\x40" + END)),
    "tracks in sequence": midi(chunk(FIRST + BEAT + END[1:]), chunk(FIRST + END), layout=2),
    "timed in film frames": midi(chunk(b"\0\xff\x51\x03\1\0\0" + FIRST + SECOND + END), division=b"\xe8\x08"),
}


@pytest.mark.parametrize("content", ODD_FILES.values(), ids=ODD_FILES)
def test_a_file_that_players_play_is_read(content):
    assert starts(content) == [0, 0.5]


@given(st.lists(st.sampled_from([FIRST, SECOND, BEAT, *ODD_EVENTS.values()]) | st.binary(max_size=4), max_size=30))
def test_any_track_gives_a_score_in_order_or_is_refused(pieces):
    try:
        score = parse(midi(chunk(b"".join(pieces))))
    except BanwuError:
        return
    assert (np.diff(score.notes["start"]) >= 0).all()
    assert (np.diff(score.beats) > 0).all()
