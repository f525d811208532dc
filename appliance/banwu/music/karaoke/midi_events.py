"""The events of a Standard MIDI File, read as players read them.

What a dance has no use for, such as a key signature or an unknown chunk, is stepped over without being judged, and
a track that is cut off or damaged plays as far as it goes.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from banwu.errors import BanwuError

Kind = Literal["note_on", "note_off", "program", "tempo", "time_signature", "text", "lyric", "other"]

CHANNEL_KINDS: dict[int, Kind] = {0x80: "note_off", 0x90: "note_on", 0xC0: "program"}
META_KINDS: dict[int, Kind] = {0x01: "text", 0x05: "lyric", 0x51: "tempo", 0x58: "time_signature"}
META, END_OF_TRACK, SYSTEM_EXCLUSIVE = 0xFF, 0x2F, (0xF0, 0xF7)
FIRST_STATUS, FIRST_SYSTEM_STATUS = 0x80, 0xF0
ONE_DATA_BYTE = (0xC0, 0xD0)  # the other channel messages have two
SYSTEM_DATA_BYTES = {0xF1: 1, 0xF2: 2, 0xF3: 1}  # live messages that a recorder has left in; the others have none
LONGEST_NUMBER = 4  # bytes
CHUNK_HEAD, FILE_HEAD = 8, 14  # bytes
SEQUENTIAL = 2  # the format whose tracks follow one another
DEFAULT_TEMPO = 500_000  # microseconds a beat
DROP_FRAME_RATE = {29: 29.97}  # frames a second


class Event(NamedTuple):
    tick: int
    track: int
    kind: Kind
    channel: int
    data: bytes


class MidiFile(NamedTuple):
    ticks_per_beat: float
    events: list[Event]  # in order of time


def read_events(content: bytes) -> MidiFile:
    """`content` starts with the header chunk."""
    layout, division = int.from_bytes(content[8:10]), content[12:FILE_HEAD]
    tracks = list(_tracks(content))
    if not tracks or not any(division):
        raise BanwuError("is a damaged MIDI file")
    events: list[Event] = []
    for number, track in enumerate(tracks):
        start = events[-1].tick if events and layout == SEQUENTIAL else 0
        events += _events(track, number, start)
    events.sort(key=lambda event: event.tick)
    is_timed_in_frames = division[0] >= 0x80
    if not is_timed_in_frames:
        return MidiFile(int.from_bytes(division), events)
    frame_rate = 256 - division[0]
    ticks_per_second = DROP_FRAME_RATE.get(frame_rate, frame_rate) * max(division[1], 1)
    return MidiFile(ticks_per_second * DEFAULT_TEMPO / 1e6, [event for event in events if event.kind != "tempo"])


def _tracks(content: bytes) -> Iterator[bytes]:
    """The header's count of tracks and a track's own length are often wrong, so the chunks' names are followed."""
    at = FILE_HEAD
    while at + CHUNK_HEAD <= len(content):
        body = at + CHUNK_HEAD
        end = body + int.from_bytes(content[at + 4 : body])
        is_track = content.startswith(b"MTrk", at)
        length_holds = end == len(content) or content.startswith(b"MTrk", end)
        if not length_holds:
            following = content.find(b"MTrk", at + 1)
            end = len(content) if following < 0 else following
        if is_track:
            yield content[body:end]
        at = end


def _events(track: bytes, number: int, tick: int) -> Iterator[Event]:
    at, running_status = 0, 0
    try:
        while True:
            delta, at = _number(track, at)
            tick += delta
            status = running_status
            if track[at] >= FIRST_STATUS:
                status, at = track[at], at + 1
            if status == META:
                meta_type = track[at]
                if meta_type == END_OF_TRACK:
                    yield Event(tick, number, "other", 0, b"")
                    return
                length, at = _number(track, at + 1)
                if meta_type in META_KINDS and at + length <= len(track):
                    yield Event(tick, number, META_KINDS[meta_type], 0, track[at : at + length])
            elif status in SYSTEM_EXCLUSIVE:
                length, at = _number(track, at)
            elif status >= FIRST_SYSTEM_STATUS:
                length = SYSTEM_DATA_BYTES.get(status, 0)
            elif status:
                running_status, message = status, status & 0xF0
                length = 1 if message in ONE_DATA_BYTE else 2
                if message in CHANNEL_KINDS:
                    data = bytes(min(track[at + index], 127) for index in range(length))
                    yield Event(tick, number, CHANNEL_KINDS[message], status & 0x0F, data)
            else:
                return  # data that belongs to no message
            at += length
    except IndexError:  # the track is cut off
        return


def _number(track: bytes, at: int) -> tuple[int, int]:
    """A variable-length number, and where it ends."""
    value = 0
    for place in range(at, at + LONGEST_NUMBER):
        value = value << 7 | track[place] & 0x7F
        if track[place] < 0x80:
            break
    return value, place + 1
