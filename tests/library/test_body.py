"""The learnt body under written moves."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from banwu.library.authoring.body import network
from banwu.library.authoring.body.cues import CHEST, HEIGHT, PELVIS, PELVIS_YAW, TRUNK_SIGNS, paces, trunk_of
from banwu.library.authoring.body.dancing import Pulse, danced, with_addition
from banwu.library.authoring.compiler import compile_move
from banwu.library.authoring.curves import timeline
from banwu.library.authoring.move_file import Definitions, WrittenMove
from banwu.library.move import FRAMES_PER_COUNT
from banwu.library.pack import VOCABULARY, load_packs
from banwu.library.renditions import RENDITIONS, VARIED
from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward
from banwu.motion.legs import solve
from banwu.motion.rig import Rig
from banwu.motion.skeleton import BONE

STEP_TOUCH = "L.side R.touch ~"


def compiled(**rows):
    definitions = Definitions()
    for path in VOCABULARY.glob("*.toml"):
        definitions.add(path, path.read_bytes())
    return compile_move("any", WrittenMove(**rows), definitions)[1]


def renditions_of(rig):
    renditions = [Rig(rig.values.copy()) for _ in range(RENDITIONS)]
    for index, rendition in enumerate(renditions):
        rendition.values[:, VARIED] += rig.additions[:, index] - rig.additions[:, 0]
    return renditions


def degrees_a_count(rig):
    """Of the line of the hips, the lean and the chest's turn."""
    return np.degrees(FRAMES_PER_COUNT * paces(trunk_of(rig, np.zeros(len(rig))))[2:])


def seen_from(bone, other, rig):
    places, turns = forward(solve(rig))
    return q.rotate(q.inverse(turns[:, BONE[bone]]), places[:, BONE[other]] - places[:, BONE[bone]])


def test_a_move_that_writes_only_its_feet_gets_a_moving_trunk_in_every_rendition_and_keeps_its_feet():
    renditions = renditions_of(compiled(feet=STEP_TOUCH))
    for rendition in renditions:
        assert (degrees_a_count(rendition) > (10, 8, 5)).all()
        assert_allclose(forward(solve(rendition))[0][:, BONE["leftToes"]], renditions[0].balls[:, 0], atol=0.005)


def test_the_trunk_follows_the_steps_and_is_no_wobble_of_its_own():
    one, other = (compiled(feet=feet) for feet in ("L.fwd R.here L.back R.here", "R.fwd L.here R.back L.here"))
    assert np.degrees(q.angle_between(one.turns[:, 0], other.turns[:, 0])).mean() > 5


@pytest.mark.parametrize("pulse", [Pulse(1, 120, 0.6), Pulse(2, 150, 0.6)])
def test_a_bounce_with_no_side_to_it_gains_a_nod_of_the_chest_and_no_turn_to_either_side(pulse):
    at = timeline(8)
    trunk = np.zeros((len(at), 12), np.float32)
    trunk[:, HEIGHT] = 0.03 * np.cos(np.pi * at)
    added = danced(network.shipped(), trunk, np.zeros((len(at), 20), np.float32), at, pulse, manner=0)
    assert np.degrees(added[:, CHEST.start].std()) > 2
    assert_allclose(added[:, TRUNK_SIGNS < 0], 0, atol=1e-5)


def test_a_timid_turn_of_the_hips_is_enlarged_the_way_that_it_is_written():
    for side, sign in (("L", 1), ("R", -1)):
        rig = compiled(body=f"{side}.swivel*0.2 ~")
        yaw = np.degrees(trunk_of(rig, np.zeros(len(rig)))[FRAMES_PER_COUNT::FRAMES_PER_COUNT, PELVIS_YAW])
        assert (sign * yaw[::2]).min() > 8


def test_an_exact_trunk_meets_its_keys_and_gains_only_what_lies_between_them():
    rig = compiled(feet=STEP_TOUCH, body="L.swivel ~", trunk="exact")
    for rendition in renditions_of(rig):
        pelvis = np.degrees(trunk_of(rendition, np.zeros(len(rig)))[FRAMES_PER_COUNT::FRAMES_PER_COUNT, PELVIS])
        assert_allclose(pelvis, [(0, 26 * (-1) ** count, 0) for count in range(5)], atol=0.01)
    assert np.abs(rig.additions).max() > 0.002


def test_an_idle_stays_calm():
    rows = {"feet": "L . . . R . . .", "feel": "smooth"}
    assert (degrees_a_count(compiled(role="idle", **rows)) < degrees_a_count(compiled(**rows)) / 4).all()


def test_a_written_bend_is_still_seen():
    for rendition in renditions_of(compiled(feet=STEP_TOUCH, body="rest bend")):
        pitch = np.degrees(
            trunk_of(rendition, np.zeros(len(rendition)))[FRAMES_PER_COUNT::FRAMES_PER_COUNT, CHEST.start]
        )
        assert pitch[1::2].min() - pitch[::2].max() > 20


@pytest.mark.parametrize(("pose", "carrier"), [("hip", "hips"), ("brow", "head"), ("clap", "upperChest")])
def test_a_hand_stays_on_the_part_that_carries_it(pose, carrier):
    wrists = [seen_from(carrier, "leftHand", each) for each in renditions_of(compiled(feet=STEP_TOUCH, arms=pose))]
    assert np.ptp(wrists, axis=0).max() < 0.005


def test_an_addition_is_seen_from_the_way_that_the_dancer_faces():
    random = np.random.default_rng(0)
    rig, facing = Rig.blank(40), random.uniform(-3, 3, 40)
    rig.turns[:, 0] = q.about(q.Y, facing)
    added = random.uniform(-0.3, 0.3, (40, 12))
    restored = trunk_of(with_addition(rig, added, facing), facing)
    assert_allclose(restored[:, PELVIS.start :], added[:, PELVIS.start :], atol=1e-3)
    assert_allclose(restored[:, : PELVIS.start], added[:, : PELVIS.start], atol=1e-5)


def test_a_move_compiles_to_the_same_renditions_every_time():
    assert_array_equal(compiled(feet=STEP_TOUCH).stored(), compiled(feet=STEP_TOUCH).stored())


def test_a_retrained_network_outdates_a_compiled_pack(tmp_path, monkeypatch):
    (tmp_path / "moves.toml").write_text('[move.sway]\nfeet = "L R"\n')
    first = load_packs([tmp_path], tmp_path / "cache").version
    retrained = network.model_bytes() + b"\0"
    monkeypatch.setattr(network, "model_bytes", lambda: retrained)
    assert load_packs([tmp_path], tmp_path / "cache").version != first
