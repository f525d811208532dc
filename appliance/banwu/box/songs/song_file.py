"""What can be learnt of a song's file without hearing it. Each fact is read only when it is first asked for."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from banwu.box.songs.titles import readable
from banwu.errors import FileError
from banwu.music.identity import song_id

if TYPE_CHECKING:
    from banwu.music.recording import Recording

END_SLACK = 1.0  # seconds by which a player's idea of a song's end may differ from ours


class SongFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def id(self) -> str:
        return song_id(self.path)

    @cached_property
    def recording(self) -> "Recording | None":
        """This reads the whole file. None where it holds no sound."""
        from banwu.music.recording import read_recording

        with suppress(FileError):
            return read_recording(self.path)
        return None

    @cached_property
    def stated_seconds(self) -> float:
        """What its container says, which may be a guess; 0 where it says nothing."""
        import av

        from banwu.music.hearing.media import open_media, span_of

        with suppress(FileError), open_media(self.path) as media:
            start, end = span_of(self.path)
            return max(min((media.duration or 0) / av.time_base, end) - start, 0.0)
        return 0.0

    def lasts_until(self, time: float) -> bool:
        """True where its length cannot be told."""
        if time <= self.stated_seconds + END_SLACK:
            return True
        seconds = self.recording.seconds if self.recording else None
        return not seconds or time <= seconds + END_SLACK

    def name_fact(self) -> dict[str, Any]:
        return {"name": readable(self.path.absolute())}

    def recording_facts(self) -> dict[str, Any]:
        """With these in the store, the song's decisions outlive an edit of its tags."""
        return {"recording": self.recording.id, "seconds": self.recording.seconds} if self.recording else {}
