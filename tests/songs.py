"""Songs for tests, played by the demo's band and saved in any container."""

from fractions import Fraction
from itertools import chain, cycle
from pathlib import Path

import av
import numpy as np

from banwu.music.synth import demo_song
from banwu.music.synth.instruments import RATE
from banwu.terms import BEATS_PER_BAR

FIRST_BEAT = demo_song.LEAD_IN

# suffix: container, audio codec, sample rate, video codec
FORMATS = {
    ".wav": ("wav", "pcm_s16le", RATE, None),
    ".flac": ("flac", "flac", RATE, None),
    ".mp3": ("mp3", "libmp3lame", RATE, None),
    ".m4a": ("ipod", "aac", RATE, None),
    ".ogg": ("ogg", "libopus", 48_000, None),
    ".opus": ("ogg", "libopus", 48_000, None),
    ".mp4": ("mp4", "aac", RATE, "mpeg4"),
    ".mkv": ("matroska", "mp2", RATE, "mpeg2video"),
    ".webm": ("webm", "libopus", 48_000, "libvpx"),
    ".avi": ("avi", "libmp3lame", RATE, "mpeg4"),
    ".mpg": ("mpeg", "mp2", 44_100, "mpeg1video"),
    ".dat": ("vcd", "mp2", 44_100, "mpeg1video"),
    ".vob": ("vob", "ac3", 48_000, "mpeg2video"),
    ".ts": ("mpegts", "mp2", 48_000, "mpeg2video"),
}
VIDEO_FPS = 25


def form_of(bpm=120, seconds=20, meter="4/4"):
    """A four-bar intro, then eight-bar verses and choruses by turns, to fill the time."""
    form = []
    for part in chain([demo_song.INTRO], cycle([demo_song.VERSE, demo_song.CHORUS])):
        if demo_song.starts(form, bpm, BEATS_PER_BAR[meter])[-1] >= seconds:
            break
        form.append(part)
    return form


def song_samples(bpm=120, seconds=20, meter="4/4", key=0):
    """[samples, 2] of int16 at RATE. Beat n falls at FIRST_BEAT + n × 60 / bpm, and beat 0 is a downbeat."""
    return demo_song.perform(form_of(bpm, seconds, meter), bpm, BEATS_PER_BAR[meter], key)[: round(seconds * RATE)]


def write_song(path, bpm=120, seconds=20, meter="4/4", key=0, tags=None):
    """Write a song in the container that its suffix names. Another `key` (semitones) makes another song."""
    return write_audio(path, song_samples(bpm, seconds, meter, key), tags=tags)


def write_audio(path, *tracks, tags=None):
    """Write one audio track for each array of [samples, 2] int16 at RATE, with a picture where it is a video."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    container, codec, rate, video_codec = FORMATS[path.suffix.lower()]
    with path.open("wb") as file, av.open(file, "w", format=container) as output:
        output.metadata.update(tags or {})
        video = video_codec and output.add_stream(video_codec, VIDEO_FPS, width=64, height=48, pix_fmt="yuv420p")
        streams = [output.add_stream(codec, rate, layout="stereo") for _ in tracks]
        for start in range(0, len(tracks[0]), RATE):
            for stream, samples in zip(streams, tracks, strict=True):
                output.mux(stream.encode(_sound(samples[start : start + RATE], start)))
            if video:
                for frame in range(start * VIDEO_FPS // RATE, min(start + RATE, len(tracks[0])) * VIDEO_FPS // RATE):
                    output.mux(video.encode(_picture(frame)))
        for stream in output.streams:
            output.mux(stream.encode(None))
    return path


def retag(path, **tags):
    """Edit a song's tags as a tagger does: the file is written again around the same packets."""
    edited = path.with_name(f".edited{path.suffix}")
    with av.open(path) as source, av.open(edited, "w", format=FORMATS[path.suffix.lower()][0]) as output:
        output.metadata.update(tags)
        streams = {stream.index: output.add_stream_from_template(stream) for stream in source.streams}
        for packet in source.demux():
            if packet.size:
                packet.stream = streams[packet.stream.index]
                output.mux(packet)
    edited.replace(path)
    return path


def _sound(samples, start):
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), format="s16", layout="stereo")
    frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), start
    return frame


def _picture(number):
    frame = av.VideoFrame.from_ndarray(np.full((72, 64), number % 200 + 20, np.uint8), format="yuv420p")
    frame.time_base, frame.pts = Fraction(1, VIDEO_FPS), number
    return frame
