"""Songs learnt from sound that is fed at full speed, with the listener's verdicts made up."""

import numpy as np

from banwu.box.catalogue.catalogue import Catalogue
from banwu.box.ear.learning.learnt_file import learnt_folder
from banwu.box.ear.learning.learnt_songs import LearntSongs
from banwu.box.ear.learning.stretches import StretchCutter
from banwu.box.ear.learning.tasks import learn
from banwu.ear.moments import MOMENTS_A_SECOND, Input, Moment
from banwu.music.synth.instruments import RATE

SIGNAL = Input(-20.0, silent=False, clipping=False, humming=False)


def stretches_of(*parts, signal=SIGNAL):
    """Each part is a mode or "lost", int16 [samples, 2], and for a known song its id. Silence follows the last."""
    cutter, stretches = StretchCutter(), []
    for mode, samples, *song in [*parts, ("idle", np.zeros((3 * RATE, 2)))]:
        if mode == "lost":
            cutter.note_lost_sound()
            continue
        times = np.arange(1, len(samples) * MOMENTS_A_SECOND // RATE + 1) / MOMENTS_A_SECOND
        moments = [Moment(time, mode, signal, *((song[0], time, 1.0) if song else ())) for time in times]
        stretches += cutter.feed((samples.T / 32768).astype(np.float32), RATE, moments)
    return stretches


def learn_from(state, *parts, signal=SIGNAL):
    for stretch in stretches_of(*parts, signal=signal):
        learn(state, stretch)


def follow(state, budget=0, version="v1", barred=()):
    """Do what a box does when it starts, and return its learnt songs."""
    catalogue = Catalogue(state, [learnt_folder(state)])
    catalogue.keep_note("hearing", version)
    LearntSongs(state, budget, lambda: version, lambda song: song.id in barred).chore().work()
    return catalogue.search()[1]
