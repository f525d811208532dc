"""A listener that dances a box's moves."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from banwu.box.packs.current import installed_pack, moves_of
from banwu.choreo.brief import Brief
from banwu.ear.listener import Listener
from banwu.errors import FileError
from banwu.library.move import MoveLibrary


def open_listener(state: Path, brief: Brief) -> Listener:
    """It knows no songs, and dances all music live."""
    _moves(state)  # they may have to be compiled, which the first song should not wait for
    return Listener(lambda _: None, lambda _: None, partial(_moves, state), brief)


def _moves(state: Path) -> MoveLibrary:
    pack = None
    with suppress(FileError):  # where the record of the installed pack cannot be read, the starter moves dance
        pack = installed_pack(state)
    return moves_of(pack)
