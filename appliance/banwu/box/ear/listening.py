"""A listener that knows a box's songs, and dances its moves."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.catalogue.prints import open_print_library
from banwu.box.decisions.store import Store
from banwu.box.ear.barred.watch import BarredWatch
from banwu.box.live.dance_requests import decided_by_any_id
from banwu.box.packs.current import installed_pack, moves_of
from banwu.box.workers.stored_hearings import stored_hearing
from banwu.choreo.brief import Brief
from banwu.ear.listener import Listener
from banwu.errors import BanwuError, FileError
from banwu.library.move import MoveLibrary
from banwu.music.prints.finder import SongFinder
from banwu.music.pulse.bars import with_downbeat
from banwu.music.pulse.tracking import Pulse, track


def open_listener(state: Path, brief: Brief) -> Listener:
    """It reads only the state folder, so a share that has gone dead cannot hold it up."""
    _moves(state)  # they may have to be compiled, which the first song should not wait for
    barred = BarredWatch(state)
    finder = SongFinder(open_print_library(state), barred.look)
    pulse_of = partial(_pulse_of, Catalogue(state), Store(state))
    return Listener(finder.feed, pulse_of, partial(_moves, state), brief, barred.is_barred)


def _moves(state: Path) -> MoveLibrary:
    pack = None
    with suppress(FileError):  # where the record of the installed pack cannot be read, the starter moves dance
        pack = installed_pack(state)
    return moves_of(pack)


def _pulse_of(catalogue: Catalogue, store: Store, song: str) -> Pulse | None:
    """From the song's stored hearing and its labels. None where either cannot be read."""
    with suppress(BanwuError):
        labels = decided_by_any_id(catalogue, store, song).labels
        stored = stored_hearing(catalogue, song)
        if stored:
            pulse = track(stored[1], tempo=labels.tempo, meter=labels.meter)
            return pulse if labels.downbeat is None else with_downbeat(pulse, labels.downbeat)
    return None
