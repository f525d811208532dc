"""A guest's turn: what is on stage, as one value that the frame loop reads without a lock."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace

from banwu.box.live.clock import Reading
from banwu.box.songs.titles import Song
from banwu.choreo.dance import Dance
from banwu.stage.wire import Mode

LONGEST_WAIT = 6.0  # seconds for a bar line, past which the song is in free time and a change does not wait


@dataclass(frozen=True)
class PendingChange:
    at: float  # in the song
    dance: Dance | None = None
    resting: bool | None = None


@dataclass(frozen=True)
class NowPlaying:
    song: Song | None = None
    reading: Reading = field(default_factory=Reading)
    dance: Dance | None = None
    resting: bool = False
    barred: bool = False  # whether `never_dance` names the song, whatever else the dancers may be resting for
    error: str | None = None
    warnings: tuple[str, ...] = ()
    revision: int = 0
    changes: tuple[PendingChange, ...] = ()  # each waits for its bar line

    def at(self, time: float) -> "NowPlaying":
        """With the changes made that are due at a time of the song."""
        paused = not self.reading.rate  # no bar line will come
        due = [change for change in self.changes if paused or time >= change.at]
        if not due:
            return self
        now_playing = replace(self, changes=tuple(change for change in self.changes if not paused and time < change.at))
        for change in due:
            if change.dance:
                now_playing = replace(now_playing, dance=change.dance, revision=now_playing.revision + 1)
            if change.resting is not None:
                now_playing = replace(now_playing, resting=change.resting)
        return now_playing

    def next_bar(self, time: float) -> float:
        downbeats = self.dance.downbeats if self.dance else ()
        index = bisect_right(downbeats, time)
        return downbeats[index] if index < len(downbeats) and downbeats[index] - time < LONGEST_WAIT else time

    def mode(self, time: float) -> Mode:
        if not self.song or (self.dance and time >= self.dance.duration):
            return "idle"
        if self.error:
            return "failed"
        if self.resting:
            return "resting"
        if not self.dance:
            return "preparing"
        return "dancing" if self.reading.rate else "paused"
