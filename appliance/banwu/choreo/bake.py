"""Plan → tracks."""

from collections.abc import Sequence

import numpy as np

from banwu.choreo.dance import FPS
from banwu.choreo.leash import pull_back
from banwu.choreo.life import enliven
from banwu.choreo.plan import Choice
from banwu.choreo.seams import lay_out
from banwu.choreo.spacing import give_way
from banwu.library.move import Library
from banwu.motion.clearance import keep_arms_clear
from banwu.motion.legs import solve
from banwu.motion.planting import plant
from banwu.motion.retarget.cleaning import polish
from banwu.motion.track import Track
from banwu.terms import LyricLine


def bake(
    library: Library, parts: Sequence[Sequence[Choice]], duration: float, lyrics: Sequence[LyricLine] = ()
) -> tuple[Track, ...]:
    """One track for each dancer's choices, with a frame at 0 and one at or after `duration`."""
    laid = [lay_out(library, choices, int(np.ceil(FPS * duration)) + 1) for choices in parts]
    places = np.stack([dancer.rig.hips[:, ::2] for dancer in laid], 1)
    captured = any(library[choice.move].window for choice in parts[0])
    pull = pull_back(places[:, 0])[:, None] if captured else 0
    room = pull + give_way(places)
    tracks = []
    for index in range(len(parts)):
        dancer = laid.pop(0)  # so that each rig is freed as its track is made
        dancer.rig.hips[:, ::2] += room[:, index]
        plant(dancer.rig, dancer.drift + room[:, index, None], dancer.counts)
        enliven(dancer.rig, lyrics, index)
        keep_arms_clear(dancer.rig)
        if captured:
            polish(dancer.rig, FPS)
        tracks.append(solve(dancer.rig))
    return tuple(tracks)
