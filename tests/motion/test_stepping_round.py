import numpy as np
import pytest

from banwu.motion.blend import blend, ease
from banwu.motion.legs import solve
from banwu.motion.rig import Rig
from banwu.motion.stepping import Steps
from banwu.motion.track import Track
from tests.body import Body, norm


def standing(left, right):
    rig = Rig.blank(1)
    rig.hips[:, 1], rig.balls[:] = 0.86, [(x, 0.025, z) for x, z in (left, right)]
    return solve(rig)


@pytest.mark.parametrize("ahead", [-0.12, 0.12])
def test_crossed_feet_step_round_each_other_to_their_new_places(ahead):
    old, new = standing((-0.12, ahead), (0.12, 0)), standing((0.14, 0), (-0.14, 0))
    steps = Steps.between(old, new)
    poses = [steps.under(blend(old, new, ease(share)), old, new, share) for share in np.linspace(0, 1, 60)]
    body = Body(Track.joined(poses))
    assert norm(body["leftToes"] - body["rightToes"]).min() > 0.1
    assert norm(body.places[-1] - Body(new).places[0]).max() < 0.005
