"""An avatar as other people's tools write them, which shares nothing with the built-in ones.

It is a VRM 0 figure of boxes that faces -Z, with a large head, broad shoulders, short arms, only the bones that the
format requires, bone axes that point anywhere, sparse morphs and a pigtail on springs.
"""

from io import BytesIO
from itertools import product

import numpy as np
from PIL import Image

from banwu.motion import quaternion as q
from banwu.motion.formats.gltf import Gltf

SHIRT = (20, 160, 60)
HEAD_CENTRE, HEAD_HALF_SIZE = (0, 1.47, 0), 0.19
HAND = 0.12
MORPHS = ("Face.M_F00_000_Fcl_EYE_Close_L", "Face.M_F00_000_Fcl_EYE_Close_R", "Face.M_F00_000_Fcl_MTH_A")
_PRESETS = ("blink_l", "blink_r", "a")
_LEFT = {  # the parent, the joint's place and the bone's end
    "UpperArm": ("spine", (-0.22, 1.16, 0), (-0.44, 1.16, 0)),
    "LowerArm": ("UpperArm", (-0.44, 1.16, 0), (-0.65, 1.16, 0)),
    "Hand": ("LowerArm", (-0.65, 1.16, 0), (-0.65 - HAND + 0.02, 1.16, 0)),
    "UpperLeg": ("hips", (-0.1, 0.72, 0), (-0.1, 0.4, 0)),
    "LowerLeg": ("UpperLeg", (-0.1, 0.4, 0), (-0.1, 0.07, 0)),
    "Foot": ("LowerLeg", (-0.1, 0.07, 0), (-0.1, 0.02, -0.1)),
}
_HUMANOID = {
    "hips": ("", (0, 0.76, 0), (0, 0.86, 0)),
    "spine": ("hips", (0, 0.86, 0), (0, 1.26, 0)),
    "head": ("spine", (0, 1.26, 0), HEAD_CENTRE),
} | {
    side + part: (side + parent if parent in _LEFT else parent, *np.multiply(ends, (sign, 1, 1)))
    for side, sign in (("left", 1), ("right", -1))
    for part, (parent, *ends) in _LEFT.items()
}
_BONES = _HUMANOID | {
    "pigtail": ("head", (0, 1.5, 0.2), (0, 1.3, 0.25)),
    "pigtailEnd": ("pigtail", (0, 1.3, 0.25), (0, 1.2, 0.25)),
}
_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


def other_avatar(*, declares_expressions=True, textured=True):
    gltf = Gltf()
    turns = dict(zip(_BONES, q.unit(np.random.default_rng(1).normal(size=(len(_BONES), 4))), strict=True))
    nodes, unbind, boxes = {}, [], []
    for name, (parent, place, end) in _BONES.items():
        undo = q.inverse(turns[parent]) if parent else q.IDENTITY
        offset = q.rotate(undo, np.subtract(place, _BONES[parent][1] if parent else 0.0))
        rotation = q.multiply(undo, turns[name])
        nodes[name] = gltf.add("nodes", name=f"J_Bip_{name}", translation=offset.tolist(), rotation=rotation.tolist())
        if parent:
            gltf.tree["nodes"][nodes[parent]].setdefault("children", []).append(nodes[name])
        matrix = np.eye(4)
        matrix[:3, :3], matrix[3, :3] = q.rotate(turns[name], np.eye(3)), place
        unbind.append(np.linalg.inv(matrix))
        box = np.add(place, end) / 2 + _CORNERS * (np.abs(np.subtract(end, place)) / 2 + 0.02)
        boxes.append(HEAD_CENTRE + _CORNERS * HEAD_HALF_SIZE if name == "head" else box)

    points = np.concatenate(boxes)
    joints = np.zeros((len(points), 4), np.uint16)
    joints[:, 0] = np.arange(len(points)) // 8
    triangles = _QUADS[:, [0, 1, 2, 0, 2, 3]].ravel() + 8 * np.arange(len(boxes))[:, None]
    attributes = {
        "POSITION": points,
        "TEXCOORD_0": np.full((len(points), 2), 0.5),
        "JOINTS_0": joints,
        "WEIGHTS_0": np.tile([1.0, 0, 0, 0], (len(points), 1)),
    }
    primitive = {
        "attributes": {name: gltf.accessor(values) for name, values in attributes.items()},
        "indices": gltf.accessor(triangles.ravel().astype(np.uint32)),
        "targets": [{"POSITION": _sparse_morph(gltf, len(points), 16 + number)} for number in range(len(MORPHS))],
    } | ({"material": _material(gltf)} if textured else {})
    names = [f"shape{number}" for number in range(len(MORPHS))] if declares_expressions else MORPHS
    mesh = gltf.add("meshes", primitives=[primitive], extras={"targetNames": names})
    skin = gltf.add("skins", joints=list(nodes.values()), inverseBindMatrices=gltf.accessor(np.array(unbind)))
    gltf.tree["scene"] = gltf.add("scenes", nodes=[nodes["hips"], gltf.add("nodes", name="Body", mesh=mesh, skin=skin)])

    expressions = [
        {"name": preset, "presetName": preset, "binds": [{"mesh": mesh, "index": number, "weight": 100}]}
        for number, preset in enumerate(_PRESETS)
    ]
    # The format itself misspells stiffness.
    spring = {"bones": [nodes["pigtail"]], "stiffiness": 0.6, "dragForce": 0.4, "gravityPower": 0, "hitRadius": 0.02}
    gltf.tree["extensionsUsed"] = ["VRM"]
    gltf.tree["extensions"] = {
        "VRM": {
            "specVersion": "0.0",
            "meta": {"title": "Boxy"},
            "humanoid": {"humanBones": [{"bone": name, "node": nodes[name]} for name in _HUMANOID]},
            "blendShapeMaster": {"blendShapeGroups": expressions if declares_expressions else []},
            "secondaryAnimation": {"boneGroups": [spring | {"center": -1, "colliderGroups": []}], "colliderGroups": []},
        }
    }
    return gltf


def _sparse_morph(gltf, vertices, moved):
    indices = {"bufferView": gltf.view(np.uint16([moved]).tobytes()), "componentType": 5123}
    values = {"bufferView": gltf.view(np.float32([0, 0.01, 0]).tobytes())}
    sparse = {"count": 1, "indices": indices, "values": values}
    return gltf.add(
        "accessors", componentType=5126, type="VEC3", count=vertices, min=[0] * 3, max=[0, 0.01, 0], sparse=sparse
    )


def _material(gltf):
    png = BytesIO()
    Image.new("RGB", (4, 4), SHIRT).save(png, "PNG")
    texture = gltf.add(
        "textures", source=gltf.add("images", bufferView=gltf.view(png.getvalue()), mimeType="image/png")
    )
    return gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
