"""A song's sound, streamed on the song's own clock.

That clock is the container's presentation time, counted from where mpv counts it.
Sound that starts late or is lost to damage is made up with silence, so that what follows stays in time.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from banwu.errors import FileError, unreadable
from banwu.music.hearing import ogg
from banwu.music.hearing.media import mpv_zero, open_media, span_of, start_of, time_zero
from banwu.music.timeline import FileTimeline, Part
from banwu.terms import LONGEST_SONG

BLOCK = 2.0  # seconds; long enough to hide the cost of a call, short enough to start playback at once
SLIP = 0.045  # seconds that timestamps may stray from the samples; Vorbis and MPEG stamps jitter by less
RESTART = 10.0  # seconds; in a broadcast format a longer jump is a new clock, not lost sound (FFmpeg's own rule)
SHORTFALL = 1.0  # seconds missing from the stated length that count as a cut
SEEK_LEAD = 0.5  # seconds decoded before a wanted time, for codecs that lean on earlier packets
ANTIPHASE = 4.0  # ratio of side to mid power beyond which adding the channels would cancel the music


@contextmanager
def open_audio(path: str | Path) -> Iterator["Audio"]:
    """Open a song's sound. Whatever is wrong with the file is raised as a `FileError`."""
    path = Path(path)
    with open_media(path) as container:
        audio = Audio(path, container)
        # A guessed length may be hours out, so it is checked before the song is refused for it.
        if audio.stated_duration > LONGEST_SONG + SHORTFALL:
            _refuse_beyond_limit(path, _packet_time(path) if _length_is_guessed(container) else audio.stated_duration)
        yield audio


class Audio:
    """The sound of an open song. It is read once: open the song again for another track or another start.

    Track 0 is the one that a player would pick: the first that is marked as the default, or else the first.
    """

    def __init__(self, path: Path, container: InputContainer) -> None:
        self._path, self._container = path, container
        self._streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
        self._streams.sort(key=lambda stream: Disposition.default not in stream.disposition)
        self._first, self._last = span_of(path)
        self._is_ogg = container.format.name == "ogg"
        is_vorbis = any("vorbis" in stream.codec_context.name for stream in self._streams)
        self._first_page = ogg.first_page(path) if self._is_ogg and is_vorbis else ogg.FirstPage()
        unseen = self._first_page.early_by
        self._start = start_of(container) + unseen
        self._origin, self._mpv_zero = time_zero(container) + unseen + self._first, mpv_zero(container) + unseen
        self._parts = [Part(0.0, self._mpv_zero - self._origin)]
        self._damaged = False
        self.tracks = len(self._streams)
        stated = (container.duration or 0) / av.time_base
        states_its_end = self._is_ogg or "matroska" in container.format.name  # the others state how long they run
        self.stated_duration = self._within_span(stated - self._start if states_its_end else stated)  # 0 if unstated
        self.warnings: list[str] = []  # complete once the last block has been read
        if not self.tracks:
            raise FileError(path, "has no audio that can be decoded" if container.streams.audio else "has no audio")
        self._may_restart = bool(container.format.flags & av.format.Flags.ts_discont.value)

    def blocks(self, rate: int, *, mono: bool = False, track: int = 0, start: float = 0.0) -> Iterator[np.ndarray]:
        """Gapless float32 blocks [channels, samples] from `start` seconds on, in stereo unless `mono`."""
        layout = "mono" if mono else "stereo"
        resampler, source_rate = av.AudioResampler(), 0
        for samples, block_rate in self._on_clock(track, start):
            if block_rate != source_rate:
                yield from (frame.to_ndarray() for frame in (resampler.resample(None) if source_rate else ()))
                resampler, source_rate = av.AudioResampler("fltp", layout, rate), block_rate
            shaped = _fold(samples) if mono else np.broadcast_to(samples, (2, samples.shape[1]))
            block = av.AudioFrame.from_ndarray(np.ascontiguousarray(shaped), format="fltp", layout=layout)
            block.sample_rate = block_rate
            yield from (frame.to_ndarray() for frame in resampler.resample(block))
        if source_rate:
            yield from (frame.to_ndarray() for frame in resampler.resample(None))

    def timeline(self) -> FileTimeline:
        """It decodes the whole song if its timestamps may start again on the way."""
        duration = self.stated_duration
        if self._may_restart:
            duration = sum(samples.shape[1] / rate for samples, rate in self._on_clock(track=0, start=0.0))
        return FileTimeline(tuple(self._parts), duration, max(self._start - self._origin, 0.0))

    def _on_clock(self, track: int, start: float) -> Iterator[tuple[np.ndarray, int]]:
        """Blocks of one or two channels with their sample rate, padded and trimmed to follow the timestamps."""
        clock, origin, heard = start, self._origin, False
        for stamp, samples, rate in self._runs(track, start):
            gap = 0.0 if stamp is None else stamp - origin - clock
            if heard and (gap < -SEEK_LEAD or (self._may_restart and gap > RESTART)):
                origin, gap = origin + gap, 0.0
                self._parts.append(Part(clock, self._mpv_zero - origin))
            elif heard and abs(gap) < SLIP:
                gap = 0.0
            left = self._last - self._first - clock - gap
            if left <= 0:
                break
            samples = samples[:, : round(min(left * rate, samples.shape[1]))]
            _refuse_beyond_limit(self._path, clock + gap + samples.shape[1] / rate)
            missing = round(gap * rate)
            for done in range(0, missing, rate):
                yield np.zeros((1, min(rate, missing - done)), np.float32), rate
            samples = samples[:, max(0, -missing) :]
            if samples.size:
                self._damaged |= heard and gap > SEEK_LEAD
                clock, heard = clock + (max(0, missing) + samples.shape[1]) / rate, True
                yield samples, rate
        if not heard and not start:
            raise FileError(self._path, "has no audio that can be decoded")
        self._warn(track, clock)

    def _runs(self, track: int, start: float) -> Iterator[tuple[float | None, np.ndarray, int]]:
        """Frames joined for as long as they follow on in one format: timestamp, samples and sample rate."""
        fifo, stamp, shape, length = av.AudioFifo(), None, None, 0.0
        for frame in self._frames(track, start):
            time, frame_shape = frame.time, (frame.sample_rate, frame.format.name, frame.layout.nb_channels)
            strays = time is not None and stamp is not None and abs(time - stamp - length) > SLIP
            if frame_shape != shape or strays or length >= BLOCK:
                joined = fifo.read()
                if joined:
                    yield stamp, _planar(joined), joined.sample_rate
                fifo, stamp, shape, length = av.AudioFifo(), time, frame_shape, 0.0
            frame.pts = None  # or the FIFO would insist on exact stamps
            fifo.write(frame)
            length += frame.samples / frame.sample_rate
        joined = fifo.read()
        if joined:
            yield stamp, _planar(joined), joined.sample_rate

    def _frames(self, track: int, start: float) -> Iterator[av.AudioFrame]:
        stream = self._streams[track]
        for other in self._container.streams:
            if other.index != stream.index:
                other.discard = av.stream.Discard.all  # most of a video's bytes are then never read
        try:
            if self._first + start > SEEK_LEAD:
                self._container.seek(round((self._origin + start - SEEK_LEAD) * av.time_base))
            for packet in self._container.demux(stream):
                self._damaged |= packet.is_corrupt
                self._date_rightly(packet)
                try:
                    yield from stream.decode(packet)
                except av.FFmpegError:
                    self._damaged = True
        except (av.FFmpegError, IndexError):  # PyAV raises IndexError when damage looks like a new stream
            self._damaged = True
        except OSError as error:
            raise unreadable(self._path, error) from error

    def _date_rightly(self, packet: av.Packet) -> None:
        position, early_by = self._first_page
        if early_by and packet.pos == position and packet.pts is not None and packet.time_base:
            packet.pts += round(early_by / packet.time_base)

    def _within_span(self, seconds: float) -> float:
        """How much of a file that lasts so long belongs to this song."""
        return max(min(seconds, self._last) - self._first, 0.0)

    def _warn(self, track: int, end: float) -> None:
        stream = self._streams[track]
        stated = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else None
        stated = self._within_span(stated) if stated and not self._is_ogg else self.stated_duration
        if end < stated - SHORTFALL and not _length_is_guessed(self._container):
            self.warnings.append(f"is cut off or damaged: it has {end:.0f} s of sound out of {stated:.0f} s")
        elif self._damaged or (self._is_ogg and ogg.is_cut(self._path)):
            self.warnings.append("is cut off or damaged: part of its sound cannot be decoded")


def _refuse_beyond_limit(path: Path, seconds: float) -> None:
    if seconds > LONGEST_SONG + SHORTFALL:
        raise FileError(path, f"is longer than {LONGEST_SONG // 3600} hours")


def _length_is_guessed(container: InputContainer) -> bool:
    """From the last timestamp, or from size and bit rate. A header that promises more bytes is no guess."""
    if container.format.name in ("mp3", "aac", "ac3"):
        promised = (
            (container.streams.audio[0].codec_context.bit_rate or 0) * (container.duration or 0) / av.time_base / 8
        )
        return promised <= 1.01 * (container.size or 0)
    return container.format.name in ("mpeg", "mpegts")


def _packet_time(path: Path) -> float:
    """The seconds of sound in a file, counted without decoding, and no further than the limit."""
    seconds = 0.0
    with open_media(path) as container, suppress(av.FFmpegError, IndexError):
        stream = container.streams.audio[0]
        tick = float(stream.time_base or 0)
        for packet in container.demux(stream):
            seconds = seconds + (packet.duration or 0) * tick
            if seconds > LONGEST_SONG + SHORTFALL:
                break
    return seconds


def _planar(frame: av.AudioFrame) -> np.ndarray:
    """A frame as finite float32 [1 or 2, samples]."""
    if frame.format.name != "fltp" or frame.layout.nb_channels > 2:
        frame.pts = None
        (frame,) = av.AudioResampler("fltp", "stereo" if frame.layout.nb_channels > 1 else "mono").resample(frame)
    samples = frame.to_ndarray()
    return samples if np.abs(samples).max() < 1e3 else np.clip(np.nan_to_num(samples), -1, 1)


def _fold(samples: np.ndarray) -> np.ndarray:
    """Mix to [1, samples]. Channels in antiphase are subtracted."""
    if len(samples) == 1:
        return samples
    mid, side = samples[0] + samples[1], samples[0] - samples[1]
    return 0.5 * (side if side @ side > ANTIPHASE * (mid @ mid) else mid)[None]
