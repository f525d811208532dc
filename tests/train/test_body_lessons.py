import numpy as np
import pytest
from numpy.testing import assert_allclose

from banwu.library.authoring.body.cues import PELVIS_YAW
from banwu.library.move import FRAMES_PER_COUNT
from banwu.motion import quaternion as q
from banwu.motion.rig import Rig
from models.train.body.captures import CountedCapture, routine_of
from models.train.body.lessons import Lessons, as_written, phrases_of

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
    lessons = Lessons.of(phrases_of([capture(0.3 * np.sin(2 * np.pi * COUNTS))], every=4))
    assert lessons.strays[1, ..., PELVIS_YAW].std() > 0.18
    assert lessons.keys.trunk[1, :, PELVIS_YAW].std() < 0.01
    assert lessons.keys.limbs[1].std(0).max() < 0.01


def test_a_lesson_writes_anything_from_none_of_the_trunks_turns_to_all_of_them():
    lessons, random = Lessons.of(phrases_of([capture(0.3 * np.cos(np.pi * COUNTS))], every=4)), np.random.default_rng(0)
    real, _ = lessons.draw(100, random)
    written = as_written(real, random)
    shares = written.trunk[:, real.inside, PELVIS_YAW].std(1) / real.trunk[:, real.inside, PELVIS_YAW].std(1)
    assert shares.min() == 0
    assert 0.9 < shares.max() <= 1


def test_the_keys_of_a_mirrored_capture_are_the_mirror_image_of_its_keys():
    random = np.random.default_rng(0)
    dance = capture(0.3 * np.cos(np.pi * COUNTS))
    dance.rig.values[:] += 0.03 * random.standard_normal(dance.rig.values.shape)
    dance.rig.turns[:] = q.unit(dance.rig.turns)
    keys, mirrored = (Lessons.of(phrases_of([each], every=4)).keys for each in (dance, dance.mirrored()))
    assert_allclose(keys.mirrored().trunk, mirrored.trunk, atol=1e-4)
    assert_allclose(keys.mirrored().limbs, mirrored.limbs, atol=1e-4)


def test_floor_work_is_left_out():
    still = np.zeros(len(COUNTS))
    assert len(phrases_of([capture(still), capture(still, height=0.3)], every=8)) == 2
