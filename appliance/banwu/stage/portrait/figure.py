"""A VRM file's meshes, skinned into a pose for a portrait: facing +Z, with the arms lowered."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from banwu.errors import BanwuError
from banwu.motion import quaternion as q
from banwu.motion.skeleton import SIDES
from banwu.stage.portrait.contents import Contents

ARM_DROP = np.radians(68)
MOST_TRIANGLES = 2_000_000
TRIANGLES = 4  # the mode of a primitive
_LIMB_BONES = ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot")
REQUIRED_BONES = ("hips", "spine", "head", *(side + bone for side in SIDES for bone in _LIMB_BONES))


@dataclass(frozen=True, eq=False)
class Part:
    """Triangles of one material."""

    points: np.ndarray  # [vertices, 3]
    normals: np.ndarray  # [vertices, 3]
    uv: np.ndarray  # [vertices, 2]
    triangles: np.ndarray  # [triangles, 3]
    texture: np.ndarray  # [rows, columns, RGBA], as bytes
    tint: np.ndarray  # RGBA, from 0 to 1
    is_opaque: bool
    is_two_sided: bool


@dataclass(frozen=True, eq=False)
class Figure:
    parts: list[Part]
    joints: dict[str, np.ndarray]  # the place of each humanoid bone


def load_figure(vrm: bytes) -> Figure:
    contents = Contents(vrm)
    tree = contents.tree
    bones = _humanoid_bones(tree)
    images = [contents.image(index) for index in range(len(tree.get("images", ())))]
    for index in range(len(tree.get("accessors", ()))):
        contents.accessor(index)  # the stage needs those of the morphs too
    matrices = _posed_nodes(tree, bones)
    if not set(bones.values()) <= set(matrices):
        raise BanwuError("some of its bones are not in its scene")

    parts, triangles = [], 0
    for index in matrices:
        for part in _parts(contents, index, matrices, images):
            parts.append(part)
            triangles += len(part.triangles)
            if triangles > MOST_TRIANGLES:
                raise BanwuError(f"it has more than {MOST_TRIANGLES:,} triangles")
    return Figure(parts, {name: matrices[node][:3, 3] for name, node in bones.items()})


def _humanoid_bones(tree: dict[str, Any]) -> dict[str, int]:
    extensions = tree["extensions"]
    if "VRMC_vrm" in extensions:
        bones = {name: bone["node"] for name, bone in extensions["VRMC_vrm"]["humanoid"]["humanBones"].items()}
    else:
        bones = {bone["bone"]: bone["node"] for bone in extensions["VRM"]["humanoid"]["humanBones"]}
    missing = [name for name in REQUIRED_BONES if name not in bones]
    if missing:
        raise BanwuError(f"it lacks the bone {missing[0]}")
    return {name: bones[name] for name in REQUIRED_BONES}


def _posed_nodes(tree: dict[str, Any], bones: dict[str, int]) -> dict[int, np.ndarray]:
    """The matrix of each node in the scene."""
    facing = np.eye(4) if "VRMC_vrm" in tree["extensions"] else np.diag([-1.0, 1, -1, 1])  # VRM 0 faces -Z
    drops = {bones["leftUpperArm"]: -ARM_DROP, bones["rightUpperArm"]: ARM_DROP}
    matrices: dict[int, np.ndarray] = {}
    waiting = [(root, facing) for root in tree["scenes"][tree.get("scene", 0)]["nodes"]]
    while waiting:
        index, parent = waiting.pop()
        if index in matrices:
            raise BanwuError("one of its nodes has two parents")
        node = tree["nodes"][index]
        matrix = matrices[index] = parent @ _local_matrix(node)
        if index in drops:
            matrix[:3, :3] = _rotation_matrix(q.about(q.Z, np.array(drops[index]))) @ matrix[:3, :3]
        waiting += [(child, matrix) for child in node.get("children", ())]
    return matrices


def _local_matrix(node: dict[str, Any]) -> np.ndarray:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    matrix = np.eye(4)
    matrix[:3, :3] = _rotation_matrix(np.array(node.get("rotation", q.IDENTITY), float)) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _rotation_matrix(rotation: np.ndarray) -> np.ndarray:
    return q.rotate(rotation, np.eye(3)).T


def _parts(contents: Contents, index: int, matrices: dict[int, np.ndarray], images: list[np.ndarray]) -> Iterator[Part]:
    tree, node = contents.tree, contents.tree["nodes"][index]
    for primitive in tree["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
        if primitive.get("mode", TRIANGLES) != TRIANGLES:
            continue
        values = {name: contents.accessor(accessor) for name, accessor in primitive["attributes"].items()}
        corners = (
            contents.accessor(primitive["indices"]) if "indices" in primitive else np.arange(len(values["POSITION"]))
        )
        used, triangles = np.unique(corners.ravel().astype(int), return_inverse=True)  # primitives may share vertices
        values = {name: each[used] for name, each in values.items()}

        matrix = matrices[index][None]
        if "skin" in node and "JOINTS_0" in values:
            matrix = _skinning(contents, tree["skins"][node["skin"]], matrices, values)
        points = (matrix[:, :3, :3] @ values["POSITION"][..., None])[..., 0] + matrix[:, :3, 3]
        normals = (matrix[:, :3, :3] @ values.get("NORMAL", np.zeros_like(points))[..., None])[..., 0]
        if not np.isfinite(points).all():
            raise BanwuError("one of its meshes is damaged")

        material = tree["materials"][primitive["material"]] if "material" in primitive else {}
        colour = material.get("pbrMetallicRoughness", {})
        texture = colour.get("baseColorTexture", {})
        source = tree["textures"][texture["index"]].get("source") if texture else None
        shift = texture.get("extensions", {}).get("KHR_texture_transform", {})
        uv = values.get(f"TEXCOORD_{texture.get('texCoord', 0)}", np.zeros((len(used), 2)))
        yield Part(
            points=points,
            normals=q.unit(normals),
            uv=uv * shift.get("scale", 1) + shift.get("offset", 0),
            triangles=triangles.reshape(-1, 3),
            texture=np.full((1, 1, 4), 255, np.uint8) if source is None else images[source],
            tint=np.array(colour.get("baseColorFactor", (1, 1, 1, 1)), float),
            is_opaque=material.get("alphaMode", "OPAQUE") == "OPAQUE",
            is_two_sided=material.get("doubleSided", False),
        )


def _skinning(
    contents: Contents, skin: dict[str, Any], matrices: dict[int, np.ndarray], values: dict[str, np.ndarray]
) -> np.ndarray:
    """[vertices, 4, 4]."""
    joints = np.array([matrices.get(joint, np.eye(4)) for joint in skin["joints"]])
    if "inverseBindMatrices" in skin:
        joints = joints @ contents.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)[: len(joints)]
    slots = zip(values["JOINTS_0"].T.astype(int), values["WEIGHTS_0"].T, strict=True)
    return sum((joints[joint] * weight[:, None, None] for joint, weight in slots), np.zeros((1, 4, 4)))
