"""What the frame loop is to show at one moment, whether a player or the ear has called for it."""

from dataclasses import dataclass, field

from banwu.box.live.clock import Reading
from banwu.box.live.now_playing import NowPlaying
from banwu.box.songs.titles import Song
from banwu.choreo.dance import Dance
from banwu.stage.wire import ByEar, Mode


@dataclass(frozen=True)
class Scene:
    mode: Mode = "idle"
    song: Song | None = None
    dance: Dance | None = None  # the song's, or with no song a few seconds that are danced live
    reading: Reading = field(default_factory=Reading)  # from the steady clock to the dance's time
    revision: int = 0
    by_ear: ByEar | None = None
    barred: bool = False  # by `never_dance`

    def is_festive(self, dancing: bool) -> bool:
        """Whether the dancers may cheer. `dancing` is the setting."""
        return dancing and not self.barred and self.mode != "resting"


def scene_of(now_playing: NowPlaying, clock: float) -> Scene:
    """A show's song at a time of the steady clock."""
    position = now_playing.reading(clock)
    now_playing = now_playing.at(position)
    mode = now_playing.mode(position)
    barred = now_playing.barred and not (now_playing.song and mode == "idle")  # one that has run out bars nothing
    return Scene(mode, now_playing.song, now_playing.dance, now_playing.reading, now_playing.revision, barred=barred)
