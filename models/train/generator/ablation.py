"""What each part of the network and its losses is worth, from short runs that leave it out."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from banwu.choreo.generate.cue import cue_at, phrase_shape
from banwu.choreo.generate.joints import from_points, rig_of, traces_of
from banwu.choreo.generate.network import network_of
from banwu.choreo.generate.phrases import DRAFTS, finished, muddle, unrest
from banwu.choreo.planning.grid import count_song
from banwu.choreo.planning.poses import centred, standing
from banwu.choreo.planning.repertoire import Repertoire
from banwu.library.move import FRAMES_PER_COUNT, MoveLibrary
from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.music.analysis import Analysis

from ..chance import seeded
from .evaluate import GENERATE, LIMBS, print_row, songs_in


def compare(libraries: dict[str, MoveLibrary], folder: Path) -> None:
    """The raw drafts of each network for the first phrase of every passage, with the same latents."""
    print_row("", "danceable", "muddle, cm", "unrest", "limbs, m/s", "jerk, m/s³")
    songs = songs_in(folder).values()
    for name, library in libraries.items():
        print_row(name, *np.mean([figures for song in songs for figures in _drafted(library, song)], 0))


def _drafted(library: MoveLibrary, song: Analysis) -> Iterable[tuple[float, ...]]:
    repertoire, pose = Repertoire(library, song, GENERATE), traces_of(centred(standing()))[0]
    for stretch in count_song(song, repertoire.style, repertoire.bar, repertoire.quickest):
        for passage in stretch:
            cue = cue_at(repertoire, passage, 0, *phrase_shape(repertoire.meter, passage.tempo))
            points = network_of(library).draw(cue, pose, DRAFTS, seeded(passage.start))
            drafts, rate = from_points(points)[:, : cue.frames], cue.tempo / cue.every / 60 * FRAMES_PER_COUNT
            for draft, muddled, unrested in zip(drafts, muddle(drafts), unrest(drafts), strict=True):
                limbs = forward(solve(rig_of(draft)))[0][:, LIMBS]
                speed, jerk = (q.length(np.diff(limbs, order, axis=0)).mean() * rate**order for order in (1, 3))
                yield finished(rig_of(draft), cue) is not None, 100 * muddled, unrested, speed, jerk
