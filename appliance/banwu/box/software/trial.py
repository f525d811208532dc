"""A trial dance for the health check. It runs in a worker, and takes the way that a guest's song takes."""

import tempfile
from pathlib import Path

import numpy as np

from banwu.box.packs.current import Pack
from banwu.box.songs.titles import Song
from banwu.box.workers.cache import Cache
from banwu.box.workers.requests import DanceRequest
from banwu.box.workers.tasks import prepare_dance
from banwu.choreo.brief import Brief
from banwu.errors import BanwuError
from banwu.music.identity import song_id
from banwu.music.labels import Labels
from banwu.music.synth.demo_song import write_demo_song

BRIEF = Brief(dancers=2)  # not the box's settings, which may ban every move that suits the song
CACHE_BYTES = 100e6  # ample for one dance


def dance_trial_song(pack: Pack | None) -> None:
    """Raise unless the song gets a dance of its own. It leaves nothing in the box's catalogue or cache."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = write_demo_song(folder)
        song = Song(song_id(path), path, path.stem, "")
        request = DanceRequest(song, BRIEF, Labels(), pack, folder, Cache(folder / "cache", CACHE_BYTES))
        prepared = prepare_dance(request, deliver=True)
    if prepared.findings.fault or not prepared.dance:
        raise BanwuError(f"the trial song gets no dance of its own: {prepared.findings.fault}")
    for track in prepared.dance.dancers:
        if not np.isfinite(track.rotations).all() or (track.rotations == track.rotations[0]).all():
            raise BanwuError("the dancers of the trial song do not move")
