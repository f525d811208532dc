"""How much people move their trunks, given their limbs and the tempo.

A trunk's *sizes* are [..., 2, GROUPS]: how far each of `cues.GROUPS` moves in a beat, and its spread about its mean.
The logs of the captures' sizes are fitted to the log of their limbs' speed. Dancers differ widely about that line, and
an *energy* says where among them a dance is to lie, from 0 for the calmest to 1 for the liveliest.
"""

import numpy as np

from banwu.library.authoring.body.cues import ARMS, FEET, paces, spreads
from banwu.library.authoring.body.keys import Keys
from banwu.library.authoring.body.network import Weights
from banwu.motion import quaternion as q

ENERGIES = np.linspace(0, 1, 21)  # at which the line's heights are stored
# Metres a second of the mean elbow, wrist and foot: in the middling capture, and the range within which the trunk
# follows them. So small gestures on slow counts do not still the trunk, and the largest do not throw it about.
USUAL_LIMB_SPEED, LIMB_SPEEDS = 0.31, (0.3, 0.48)


def sizes_of(trunk: np.ndarray) -> np.ndarray:
    """Of a trunk's keys [..., beats, 12]."""
    return np.stack([paces(trunk), spreads(trunk)], -2)


def limb_effort(keys: Keys) -> np.ndarray:
    """[...]: the log of the limbs' speed over the usual one."""
    limbs = keys.limbs[..., keys.inside, ARMS.start : FEET.stop]
    strokes = q.length(np.diff(limbs.reshape(*limbs.shape[:-1], -1, 3), axis=-3)).mean((-3, -2, -1))
    return np.log(np.clip(strokes * keys.tempo / 60, *LIMB_SPEEDS) / USUAL_LIMB_SPEED)


def wanted_sizes(weights: Weights, keys: Keys, energy: float) -> np.ndarray:
    """The sizes of one dance's trunk, if a person of this energy danced it."""
    height = weights["sizes.heights"][np.abs(ENERGIES - energy).argmin()]
    speed, spread = np.exp(height + weights["sizes.slopes"] * limb_effort(keys))
    return np.stack([speed * 60 / keys.tempo, spread])
