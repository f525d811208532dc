"""An avatar is loaded before it is accepted, and every avatar has a picture."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from banwu.stage.avatar.looks import LOOKS
from tests.other_avatar import SHIRT, other_avatar
from tests.running_box import running_box


@pytest.fixture(scope="module")
def box(tmp_path_factory):
    folder = tmp_path_factory.mktemp("avatars")
    (folder / "songs").mkdir()
    with running_box(folder) as running:
        yield running


def picture(box, id):
    response = box.http.get(f"/api/avatars/{id}/picture")
    assert response.headers["content-type"] == "image/png"
    return np.array(Image.open(BytesIO(response.content)))


def zeroed(gltf):
    gltf.blob[:] = bytes(len(gltf.blob))
    return gltf


def without_a_hand(gltf):
    del gltf.tree["extensions"]["VRM"]["humanoid"]["humanBones"][5]
    return gltf


def with_half_its_data(gltf):
    del gltf.blob[len(gltf.blob) // 8 * 4 :]
    return gltf


def compressed(gltf):
    gltf.tree["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    return gltf


@pytest.mark.parametrize(
    ("damage", "textured", "cause"),
    [
        (zeroed, True, "textures is damaged"),
        (zeroed, False, "nothing to draw"),
        (without_a_hand, True, "lacks the bone leftHand"),
        (with_half_its_data, False, "meshes or bones are damaged"),
        (compressed, True, "without Draco"),
    ],
)
def test_an_avatar_that_cannot_be_drawn_is_refused_and_leaves_nothing(box, damage, textured, cause):
    response = box.http.post("/api/avatars", content=damage(other_avatar(textured=textured)).to_bytes())
    assert response.is_client_error
    assert cause in response.json()["error"]
    assert not list(box.state.glob("avatars/*"))


def test_each_built_in_avatar_has_a_picture_of_its_own(box):
    assert len({picture(box, look.name).tobytes() for look in LOOKS}) == len(LOOKS)


def test_an_added_avatar_has_a_picture_which_is_drawn_again_when_lost_and_goes_with_it(box):
    id = box.http.post("/api/avatars", content=other_avatar().to_bytes()).json()["id"]
    first = picture(box, id)
    assert first.shape == (256, 256, 3)
    assert first[80, 128] == pytest.approx(SHIRT, rel=0.25)
    (box.state / "avatars" / f"{id}.png").unlink()
    assert (picture(box, id) == first).all()
    box.call("DELETE", f"/api/avatars/{id}")
    assert not list(box.state.glob(f"avatars/{id}*"))
    assert box.http.get(f"/api/avatars/{id}/picture").status_code == 404
