"""mpv's position on the song's clock. They differ in files that were joined, and in an MP4 that starts hours late."""

from collections.abc import Callable

from banwu.box.players.mpv_socket import Mpv
from banwu.music.karaoke.sidecars import DISC_SUFFIXES
from banwu.music.timeline import MP4_SUFFIXES, FileTimeline

BREAK = 1.0  # seconds by which the position must stray from its course before the file is looked into
SUFFIXES_IN_DOUBT = (*DISC_SUFFIXES, *MP4_SUFFIXES)


class SongPosition:
    """For one playing of one file. Looking into it may read all of it, so that waits until the position breaks off."""

    def __init__(self, mpv: Mpv, path: str, timeline_of: Callable[[str], FileTimeline]) -> None:
        self.path = path
        self._mpv, self._timeline_of = mpv, timeline_of
        self._timeline = None if path.lower().endswith(SUFFIXES_IN_DOUBT) else FileTimeline()
        self._last: tuple[float, float, float] | None = None  # when, the song's time then, and its rate

    def at(self, now: float, position: float, rate: float) -> float:
        """`rate` is 0 while paused."""
        then, was, last_rate = self._last or (now, 0.0, 0.0)
        expected = was + last_rate * (now - then)
        has_lost_its_place = self._mpv.take_seek() or self._last is None
        if self._timeline is None and abs(position - expected) > BREAK:
            self._timeline = self._timeline_of(self.path)
        timeline = self._timeline or FileTimeline()
        if has_lost_its_place and len(timeline.parts) > 1:
            expected = self._time_by_bytes(timeline.duration)
        time = timeline.song_time(position, near=expected)
        self._last = now, time, rate
        return time

    def _time_by_bytes(self, duration: float) -> float:
        """Roughly, from how much of the file mpv has read, less what it holds unplayed."""
        read, size, ahead = self._mpv.get("stream-pos", "file-size", "demuxer-cache-duration")
        return duration * (read or 0) / (size or 1) - (ahead or 0.0)
