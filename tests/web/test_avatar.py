import numpy as np
import pytest

from banwu.motion.formats.gltf import Gltf
from banwu.motion.formats.humanoid import JOINTS
from banwu.motion.skeleton import SKULL_CENTRE, SKULL_RADIUS, TIPS
from banwu.stage.avatar.body import body
from banwu.stage.avatar.face import face
from banwu.stage.avatar.head import head
from banwu.stage.avatar.looks import LOOKS
from banwu.stage.avatar.rig import REST
from banwu.stage.avatar.vrm import CLOTHES, FULL, LITE, model
from banwu.stage.pages import built


def points_of(parts):
    return np.concatenate([part.points.reshape(-1, 3) for part in parts])


@pytest.mark.parametrize("name", [look.name + kind for look in LOOKS for kind in (".vrm", ".lite.vrm")])
def test_khronos_finds_no_fault_in_a_built_avatar(read_with, name):
    issues = read_with("validator", built(f"avatars/{name}"))
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]


def test_an_avatar_has_the_dances_own_bones_and_may_be_shown_by_a_business():
    tree = Gltf.from_bytes(model(LOOKS[1], LITE).to_bytes()).tree
    vrm = tree["extensions"]["VRMC_vrm"]
    for name, (_, offset) in JOINTS.items():
        assert tree["nodes"][vrm["humanoid"]["humanBones"][name]["node"]]["translation"] == pytest.approx(
            offset, abs=1e-6
        )
    assert vrm["meta"]["commercialUsage"] == "corporation"


def triangles(name):
    tree = Gltf.from_bytes(built(f"avatars/{name}").read_bytes()).tree
    return sum(tree["accessors"][mesh["primitives"][0]["indices"]]["count"] for mesh in tree["meshes"]) // 3


@pytest.mark.parametrize("kind", [".vrm", ".lite.vrm"])
def test_no_avatar_has_more_triangles_than_the_default_for_which_the_stage_is_budgeted(kind):
    assert max(triangles(look.name + kind) for look in LOOKS) == triangles(LOOKS[0].name + kind)


@pytest.mark.parametrize("look", {look.troupe: look for look in LOOKS}.values(), ids=lambda look: look.troupe)
def test_the_flesh_ends_where_moves_expect_it_to(look):
    skull = np.linalg.norm(head(look, FULL).points - REST["head"] - (0, SKULL_CENTRE, 0), axis=-1)
    assert skull.max() < SKULL_RADIUS + 0.003
    assert points_of(body(look, FULL))[:, 0].max() == pytest.approx(
        REST["leftHand"][0] + TIPS["leftHand"][0], abs=0.002
    )
    clothes = points_of(CLOTHES[look.troupe](look, FULL)[0])
    assert clothes[:, 1].min() == 0
    assert clothes[clothes[:, 1] < 0.1, 2].max() == pytest.approx(REST["leftToes"][2] + TIPS["leftToes"][2], abs=0.005)


def test_a_wink_shuts_that_eye_alone():
    eyes = [part for part in face(LOOKS[0], FULL) if part.uv is not None]
    left, right = (np.ptp((eye.points + eye.morphs["blinkLeft"])[..., 1], axis=0).max() for eye in eyes)
    assert eyes[0].points[..., 0].min() > 0
    assert left < 1e-6
    assert right > 0.03
