"""Draw the lead back towards the centre of the stage, since captured moves can travel past its edge."""

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.smoothing import blurred, envelope

FARTHEST = 1.4  # metres from the centre, past which the lead is drawn back
NOTICE = 30  # frames over which that comes and goes


def pull_back(places: np.ndarray) -> np.ndarray:
    """[frames, (x, z)]: how far to carry a dancer who would be at these places."""
    excess = np.maximum(q.length(places) - FARTHEST, 0)
    return -q.unit(blurred(places * (excess + 1e-3), 2 * NOTICE)) * envelope(excess, NOTICE)
