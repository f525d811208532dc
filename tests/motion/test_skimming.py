import numpy as np
import pytest
from numpy.testing import assert_allclose

from banwu.motion.planting import AIRBORNE
from banwu.motion.rig import BALL_HEIGHT, Rig
from banwu.motion.skimming import travel_in_the_air


def slide(rig):
    """Metres that the left foot covers within a centimetre of the floor."""
    low = rig.soles()[:, 0] < 0.01
    return np.abs(np.diff(rig.balls[:, 0, 0]))[low[1:] & low[:-1]].sum()


@pytest.mark.parametrize("heights", [[3, 4, 5, 30, 50, 30, 5, 4, 3], [4] * 9], ids=["late to lift", "dragged"])
def test_a_foot_covers_its_step_in_the_air_and_lands_where_it_would_have(heights):
    rig = Rig.blank(15)
    rig.balls[..., 1] = BALL_HEIGHT
    rig.balls[3:12, 0, 1] += np.array(heights) / 1000
    rig.balls[:, 0, 0] = np.interp(np.arange(15), [2, 12], [0, 0.3])
    before, airborne = rig.balls.copy(), rig.soles() > AIRBORNE
    slide_before = slide(rig)
    travel_in_the_air(rig, airborne)
    assert_allclose(rig.balls[~airborne], before[~airborne], atol=1e-6)
    assert slide(rig) < slide_before / 4
