import numpy as np
import pytest

from banwu.choreo.groups.spacing import give_way
from banwu.motion import quaternion as q
from banwu.motion.rig import TURN, Rig

FRAMES = 600


def standing(x, z, arms_out=slice(0)):
    rig = Rig.blank(FRAMES)
    rig.hips[:, 1] = 0.9
    rig.shift(np.array([x, z]))
    for side, sign in (("left", -1), ("right", 1)):
        rig.turns[:, TURN[side + "UpperArm"]] = q.about(q.Z, np.array(sign * np.pi / 2))
        rig.turns[arms_out, TURN[side + "UpperArm"]] = q.IDENTITY
    return rig


def drift(*rigs):
    return give_way(rigs, np.zeros((len(rigs), FRAMES, 2, 2)))


def test_a_neighbour_makes_room_for_open_arms_in_good_time_and_only_for_them():
    opening = slice(280, 320)
    lead, neighbour = drift(standing(0, 0, opening), standing(1, 0, opening)).swapaxes(0, 1)
    assert not lead.any()
    assert 1 + neighbour[opening, 0].min() > 2 * 0.815  # the span of two arms
    assert not neighbour[:120].any()
    assert np.abs(np.diff(neighbour, axis=0)).max() * 30 < 0.7


def test_open_arms_need_no_room_from_one_who_stands_further_back():
    assert not drift(standing(0, 0, slice(None)), standing(1, -1, slice(None))).any()


@pytest.mark.parametrize("depth", [-2, 1])
def test_one_who_is_in_line_with_the_lead_steps_aside(depth):
    assert (drift(standing(0, 0), standing(0, depth))[:, 1, 0] > 0.4).all()
