"""Changing a box's pack, whether or not the box runs."""

import os
import pwd
import tempfile
from pathlib import Path

import numpy as np

from banwu.box.packs.current import Pack, load_installed, store_in
from banwu.box.state.disk import RESERVE
from banwu.box.state.folder import make_state_dir
from banwu.choreo.brief import Brief
from banwu.errors import BanwuError, FileError
from banwu.library.move import MoveLibrary
from banwu.library.signed.install import InstallResult, Progress, install
from banwu.library.signed.sources import PackSource, open_source
from banwu.library.signed.store import PackStore

TRIALS = (Brief(dancers=2), Brief(selector="fill"))  # a group, and the selector for songs with no beat


def own_store(state: Path) -> PackStore:
    """The store, for a command that changes it.

    Files that root left there would stop every later install by the box's own user.
    """
    make_state_dir(state)
    owner = state.stat().st_uid
    if owner != os.geteuid():
        user = next((user.pw_name for user in pwd.getpwall() if user.pw_uid == owner), f"'#{owner}'")
        raise FileError(state, f"belongs to another user: put `sudo -u {user}` before this command")
    return store_in(state)


def install_pack(state: Path, address: str | Path, progress: Progress = lambda *_: None) -> InstallResult:
    own_store(state)  # an archive from a server is fetched into the state folder
    with open_source(address, state) as source:
        return install_from(state, source, progress)


def install_from(state: Path, source: PackSource, progress: Progress = lambda *_: None) -> InstallResult:
    store = own_store(state)
    return install(source, store, lambda release: try_moves(load_installed(Pack(store, release))), progress, RESERVE)


def try_moves(moves: MoveLibrary) -> None:
    """Dance the demo song from these moves, and raise if they cannot dance it."""
    from banwu.choreo.choreographer import choreograph
    from banwu.music.song import analyze
    from banwu.music.synth.demo_song import write_demo_song

    with tempfile.TemporaryDirectory() as folder:
        analysis = analyze(write_demo_song(Path(folder)))
    briefs = [*TRIALS, Brief(selector="generate")] if moves.generator else TRIALS
    tracks = [track for brief in briefs for track in choreograph(analysis, brief, moves).dancers]
    if not all(np.isfinite(track.rotations).all() and np.isfinite(track.hips).all() for track in tracks):
        raise BanwuError("its moves give poses that are not numbers")


def outcome_of(installed: InstallResult) -> str:
    title = installed.release.title
    fetched = f"{installed.fetched:,} of {installed.files:,} files ({installed.fetched_bytes / 1e6:.1f} MB)"
    if installed.release.id == installed.before.id:
        return f"{title} is already installed" + (f"; repaired {fetched}" if installed.fetched else "")
    how = "alone" if installed.release.replaces else "with the starter moves"
    return f"Installed {title}, which dances {how}; fetched {fetched}"
