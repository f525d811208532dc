"""The listener's lookout for barred recordings, which follows the state folder's references."""

from pathlib import Path

from banwu.box.ear.barred.references import FILE_NAME, load_references
from banwu.ear.moments import MOMENTS_A_SECOND, Mode
from banwu.files import Stamp, stamp_of
from banwu.music.prints.excerpt import Excerpt
from banwu.music.prints.lookout import Lookout


class BarredWatch:
    def __init__(self, state: Path) -> None:
        self._state, self._lookout = state, Lookout()
        self._stamp: Stamp | None = None

    def look(self, excerpt: Excerpt) -> None:
        stamp = stamp_of(self._state / FILE_NAME)
        if stamp != self._stamp:
            self._stamp = stamp
            self._lookout.look_for({each.song: each.to_print() for each in load_references(self._state)})
        self._lookout.look(excerpt)

    def is_barred(self, mode: Mode) -> bool:
        """It is asked once for each moment."""
        is_music = mode != "idle"
        self._lookout.pass_time(1 / MOMENTS_A_SECOND, is_music)
        return is_music and self._lookout.song is not None
