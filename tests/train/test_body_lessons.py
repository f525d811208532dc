import numpy as np
import pytest
from numpy.testing import assert_allclose

from banwu.library.authoring.body.cues import PELVIS_YAW, TRUNK_UNITS
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q
from banwu.motion.rig import Rig
from models.train.body.captures import CountedCapture, routine_of
from models.train.body.lessons import Phrases, draw

COUNTS = np.arange(16 * FRAMES_PER_COUNT + 1) / FRAMES_PER_COUNT


def capture(yaw, height=0.88):
    rig = Rig.blank(len(COUNTS))
    rig.hips[:, 1], rig.balls[:] = height, [(0.1, 0.025, 0), (-0.1, 0.025, 0)]
    rig.turns[:, 0] = q.about(q.Y, yaw)
    return CountedCapture("any", rig, 120, has_music=True)


@pytest.mark.parametrize(
    ("one", "same", "other"),
    [
        ("gHO_sBM_cAll_d19_mHO0_ch01", "gHO_sBM_cAll_d20_mHO3_ch01", "gHO_sBM_cAll_d19_mHO0_ch02"),
        ("cmu_60_04", "cmu_61_04", "cmu_60_05"),
        ("cmu_05_02", "cmu_05_03", "indian_94_04"),
    ],
)
def test_captures_of_the_same_steps_are_one_routine_and_so_in_one_split(one, same, other):
    assert routine_of(one) == routine_of(same) != routine_of(other)


def test_keys_on_the_counts_hide_what_happens_between_them():
    phrases = Phrases.of([capture(0.3 * np.sin(2 * np.pi * COUNTS))], every=4)
    assert phrases.trunks[..., PELVIS_YAW].std() > 0.18
    assert phrases.written[0, 1, :, PELVIS_YAW].std() < 0.01
    assert phrases.limbs.std(2).max() < 0.01


def test_a_lesson_asks_for_all_that_its_written_trunk_leaves_out():
    phrases = Phrases.of([capture(0.3 * np.cos(np.pi * COUNTS))], every=4)
    batch = draw(phrases, np.zeros(50, int), np.random.default_rng(0))
    written = batch.by_step[..., : len(TRUNK_UNITS)] * TRUNK_UNITS
    assert_allclose(written + batch.wanted, batch.trunks, atol=1e-5)
    assert written[..., PELVIS_YAW].std(1).min() == 0
    assert written[..., PELVIS_YAW].std(1).max() > 0.18


def test_floor_work_is_left_out():
    still = np.zeros(len(COUNTS))
    assert len(Phrases.of([capture(still), capture(still, height=0.3)], every=8)) == 2
