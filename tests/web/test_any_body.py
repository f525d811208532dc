"""Avatars of other proportions and from other tools, on the real stage."""

from dataclasses import replace

import numpy as np
import pytest

from banwu.motion import quaternion as q
from banwu.motion.kinematics import forward
from banwu.motion.skeleton import BONE, CHANNEL
from tests.other_avatar import HAND, HEAD_CENTRE, HEAD_HALF_SIZE, other_avatar
from tests.web.browser import STOPPED, draw_frames, visit, wait_for
from tests.web.drills import drill

TIMES = np.arange(61) / 30
ARMS = """() => ["left", "right"].map((side) => ["LowerArm", "Hand"].map((part) =>
    theatre.dancers[0].vrm.humanoid.getRawBoneNode(side + part).matrixWorld.elements.slice(12, 15)))"""
FACE = """() => {
    const found = [];
    theatre.dancers[0].vrm.scene.traverse((part) => part.morphTargetInfluences && found.push(part));
    return [found[0].morphTargetDictionary, [...found[0].morphTargetInfluences]];
}"""


def arms_swung(axis, degrees, bend=0):
    """A T-pose whose arms swing in mirror image, and then rest for the second of its two seconds."""
    dance = drill(2)
    track = dance.dancers[0]
    track.rotations[:], track.hips[:] = q.IDENTITY, (0, 0.9, 0)
    for part, angle in (("UpperArm", degrees), ("LowerArm", bend)):
        for side, sign in (("left", 1), ("right", -1)):
            track.rotations[:, BONE[side + part]] = q.about(axis, np.radians(sign * angle) * np.minimum(TIMES, 1))
    return dance


@pytest.fixture(scope="module")
def page(browser, box):
    with visit(browser, box.url, pace=STOPPED) as stage:
        wait_for(stage, "window.theatre && performance.getEntriesByName(location.href + 'api/stage').length")
        yield stage


def upload(box, content):
    return box.http.post("/api/avatars", content=content).raise_for_status().json()["id"]


@pytest.fixture(scope="module")
def boxy(box):
    return upload(box, other_avatar().to_bytes())


def test_a_clap_meets_on_broad_shoulders_and_short_arms(page, boxy):
    dance = arms_swung(q.Y, -75, -44)
    places, turns = (each[-1] for each in forward(dance.dancers[0]))
    pointing = q.rotate(turns[BONE["leftHand"]], q.X)
    danced_gap = 2 * (places[BONE["leftHand"]] + 0.4 * 0.16 * pointing)[0]
    left, right = np.array(draw_frames(page, dance, TIMES, ARMS, boxy))[-1, :, 1]
    assert 0 < danced_gap < 0.16
    assert left[0] - right[0] + 2 * 0.4 * HAND * pointing[0] == pytest.approx(danced_gap, abs=0.01)


def test_raised_arms_go_smoothly_round_a_large_head(page, boxy):
    arms = np.array(draw_frames(page, arms_swung(q.Z, 88, 35), TIMES, ARMS, boxy))
    forearms = np.linspace(arms[:, :, 0], arms[:, :, 1], 5)[1:]
    outside = np.abs(forearms - HEAD_CENTRE).max(-1) - HEAD_HALF_SIZE
    assert 0 < outside.min() < 0.08
    assert np.abs(np.diff(arms, axis=0)).max() < 0.05


def assert_the_face_follows(page, avatar, morphs):
    dance = drill(1)
    channels = np.zeros_like(dance.dancers[0].channels)
    channels[:, [CHANNEL["leftBlink"], CHANNEL["rightBlink"], CHANNEL["mouth"]]] = (0.25, 0.5, 0.75)
    dance = replace(dance, dancers=(replace(dance.dancers[0], channels=channels),))
    ((names, weights),) = draw_frames(page, dance, [0], FACE, avatar)
    moved = [name for weight, name in sorted((weights[index], name) for name, index in names.items()) if weight]
    assert sorted(filter(None, weights)) == [0.25, 0.5, 0.75]
    assert all(name.endswith(morph) for name, morph in zip(moved, morphs, strict=True))


def test_a_face_follows_the_expressions_that_its_file_declares(page, boxy):
    assert_the_face_follows(page, boxy, ["shape0", "shape1", "shape2"])


def test_a_face_with_no_expressions_follows_morphs_with_well_known_names(page, box):
    avatar = upload(box, other_avatar(declares_expressions=False).to_bytes())
    assert_the_face_follows(page, avatar, ["EYE_Close_L", "EYE_Close_R", "MTH_A"])


def test_a_real_avatar_made_for_vrchat_blinks_and_sings(page, box, shared):
    avatar = upload(box, (shared / "data" / "avatars" / "crimsom.vrm").read_bytes())
    assert_the_face_follows(page, avatar, ["vrc_blink_left", "vrc_blink_right", "vrc_v_aa"])


def test_another_tools_spring_bones_swing_in_a_dance_and_settle_after_it(page, boxy):
    look = "() => theatre.dancers[0].vrm.scene.getObjectByName('J_Bip_pigtail').quaternion.toArray()"
    dancing = np.array(draw_frames(page, drill(2), TIMES, look, boxy))
    resting = np.array(draw_frames(page, arms_swung(q.Z, 0), np.arange(150) / 30, look))
    assert 0.1 < q.angle_between(dancing, resting[-1]).max() < 2
    assert q.angle_between(resting[-10], resting[-1]) < 0.01


@pytest.mark.parametrize(("lead", "backing"), [("hao", {"Kai", "Lei"}), ("yue", {"Mei", "Zhu"})])
def test_a_lead_is_backed_by_its_own_troupe(page, lead, backing):
    (names,) = draw_frames(page, drill(1, 5), [0], "() => theatre.dancers.map(({ vrm }) => vrm.meta.name)", lead)
    assert (names[0], set(names[1:])) == (lead.title(), backing)
