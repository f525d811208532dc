"""An avatar's parts, gathered into a VRM 1.0 file of two meshes and one atlas, so that it draws in three calls."""

from pathlib import Path
from typing import Any

import numpy as np

from banwu.motion.formats.gltf import INDICES, VERTICES, Gltf
from banwu.motion.formats.humanoid import JOINTS, rest_positions
from banwu.stage.avatar.atlas import SIZE, Atlas
from banwu.stage.avatar.body import body
from banwu.stage.avatar.face import MORPHS, face
from banwu.stage.avatar.hair import idol_hair
from banwu.stage.avatar.hanfu import hanfu
from banwu.stage.avatar.hanfu_hair import hanfu_hair
from banwu.stage.avatar.head import head
from banwu.stage.avatar.looks import LOOKS, Look
from banwu.stage.avatar.rig import COLLIDERS, Spring
from banwu.stage.avatar.stage_dress import stage_dress
from banwu.stage.avatar.street import street_clothes
from banwu.stage.avatar.street_hair import street_hair
from banwu.stage.avatar.surface import Detail, Surface
from banwu.stage.portrait.picture import portrait

FULL, LITE = Detail(1), Detail(0.58)  # one full dancer and six lite ones fit the stage's budget of triangles
BONES_PER_VERTEX = 4
CLOTHES = {"idol": stage_dress, "street": street_clothes, "hanfu": hanfu}
HAIR = {"idol": idol_hair, "street": street_hair, "hanfu": hanfu_hair}
_PRESETS: dict[str, dict[str, float]] = {
    "blink": {"blinkLeft": 1, "blinkRight": 1},
    "blinkLeft": {"blinkLeft": 1},
    "blinkRight": {"blinkRight": 1},
    "happy": {"smile": 1},
    "aa": {"aa": 1},
    "oh": {"aa": 0.7},
    "ou": {"aa": 0.35},
    "ee": {"aa": 0.3, "smile": 0.6},
    "ih": {"aa": 0.15, "smile": 0.5},
}


def write_avatars(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for look in LOOKS:
        full = model(look, FULL).to_bytes()
        (folder / f"{look.name}.vrm").write_bytes(full)
        (folder / f"{look.name}.png").write_bytes(portrait(full))
        (folder / f"{look.name}.lite.vrm").write_bytes(model(look, LITE).to_bytes())


def model(look: Look, detail: Detail) -> Gltf:
    locks, hair_springs = HAIR[look.troupe](look, detail)
    clothes, cloth_springs = CLOTHES[look.troupe](look, detail)
    springs = [*hair_springs, *cloth_springs]
    meshes = {"figure": [head(look, detail), *body(look, detail), *clothes, *locks], "face": face(look, detail)}
    atlas = Atlas(part.tile for parts in meshes.values() for part in parts)
    joints = JOINTS | {name: joint for spring in springs for name, joint in spring.joints().items()}

    gltf = Gltf()
    nodes = gltf.skeleton(joints)
    unbind = np.tile(np.eye(4), (len(joints), 1, 1))
    unbind[:, 3, :3] = -np.array(list(rest_positions(joints).values()))  # column-major
    skin = gltf.add("skins", joints=list(nodes.values()), inverseBindMatrices=gltf.accessor(unbind))
    _add_materials(gltf, atlas.pictures(SIZE if detail == FULL else SIZE // 2))
    for material, (name, parts) in enumerate(meshes.items()):
        primitive = _primitive(gltf, parts, atlas, list(joints)) | {"material": material}
        names = {"extras": {"targetNames": list(MORPHS)}} if "targets" in primitive else {}
        nodes[name] = gltf.add(
            "nodes", name=name, skin=skin, mesh=gltf.add("meshes", name=name, primitives=[primitive], **names)
        )
    gltf.tree["scene"] = gltf.add("scenes", nodes=[nodes[name] for name in ("hips", *meshes)])
    gltf.tree["extensions"] = {"VRMC_vrm": _humanoid(look, nodes), "VRMC_springBone": _spring_bones(springs, nodes)}
    gltf.tree["extensionsUsed"] = [*gltf.tree["extensions"], "VRMC_materials_mtoon"]
    return gltf


def _primitive(gltf: Gltf, parts: list[Surface], atlas: Atlas, bones: list[str]) -> dict[str, Any]:
    def gathered(grids: Any) -> int:
        return gltf.accessor(np.concatenate([grid.reshape(-1, grid.shape[-1]) for grid in grids]), VERTICES)

    normals, triangles = zip(*(part.faces() for part in parts), strict=True)
    joints, weights = zip(*(_skinning(part, bones) for part in parts), strict=True)
    starts = np.cumsum([0, *(part.points.size // 3 for part in parts[:-1])])
    indices = np.concatenate([own + start for own, start in zip(triangles, starts, strict=True)])
    targets = [{"POSITION": gathered(part.morphs[name] for part in parts)} for name in parts[0].morphs]
    return {
        "attributes": {
            "POSITION": gathered(part.points for part in parts),
            "NORMAL": gathered(normals),
            "TEXCOORD_0": gathered(atlas.locate(part.tile, part.coordinates()) for part in parts),
            "JOINTS_0": gathered(joints),
            "WEIGHTS_0": gathered(weights),
        },
        "indices": gltf.accessor(indices.ravel().astype(np.uint16), INDICES),
    } | ({"targets": targets} if targets else {})


def _skinning(part: Surface, bones: list[str]) -> tuple[np.ndarray, np.ndarray]:
    pulls = np.zeros((*part.points.shape[:2], len(bones)), np.float32)
    for bone, pull in part.weights.items():
        pulls[..., bones.index(bone)] = pull
    strongest = np.argsort(-pulls, axis=-1)[..., :BONES_PER_VERTEX]
    weights = np.take_along_axis(pulls, strongest, axis=-1)
    return (strongest * (weights > 0)).astype(np.uint8), weights / weights.sum(axis=-1, keepdims=True)


def _add_materials(gltf: Gltf, pictures: list[bytes]) -> None:
    images = [gltf.add("images", bufferView=gltf.view(picture), mimeType="image/png") for picture in pictures]
    lit, shaded, outline = ({"index": gltf.add("textures", source=image)} for image in images)
    toon = {
        "specVersion": "1.0",
        "shadeColorFactor": [1, 1, 1],
        "shadingToonyFactor": 0.93,
        "shadingShiftFactor": -0.33,
    }
    figure = {
        "shadeMultiplyTexture": shaded,
        "outlineWidthMode": "worldCoordinates",
        "outlineWidthFactor": 0.0034,
        "outlineWidthMultiplyTexture": outline,
        "outlineColorFactor": [0.2, 0.09, 0.16],
        "outlineLightingMixFactor": 1,
    }
    # The face is one-sided, so that a lid which passes the other hides the eye between them.
    for name, own in (("figure", figure), ("face", {"shadeMultiplyTexture": lit})):
        gltf.add(
            "materials",
            name=name,
            doubleSided=name == "figure",
            pbrMetallicRoughness={"baseColorTexture": lit, "metallicFactor": 0},
            extensions={"VRMC_materials_mtoon": toon | own},
        )


def _humanoid(look: Look, nodes: dict[str, int]) -> dict[str, Any]:
    def expression(morphs: dict[str, float]) -> dict[str, Any]:
        binds = [
            {"node": nodes["face"], "index": list(MORPHS).index(name), "weight": weight}
            for name, weight in morphs.items()
        ]
        return {"morphTargetBinds": binds}

    return {
        "specVersion": "1.0",
        "meta": {
            "name": look.name.title(),
            "authors": ["banwu"],
            "licenseUrl": "https://vrm.dev/licenses/1.0/",
            "avatarPermission": "everyone",
            "commercialUsage": "corporation",
            "creditNotation": "unnecessary",
            "allowRedistribution": True,
            "modification": "allowModificationRedistribution",
        },
        "humanoid": {"humanBones": {name: {"node": nodes[name]} for name in JOINTS}},
        "expressions": {
            "preset": {name: expression(morphs) for name, morphs in _PRESETS.items()},
            "custom": {"smile": expression({"smile": 1})},
        },
    }


def _spring_bones(springs: list[Spring], nodes: dict[str, int]) -> dict[str, Any]:
    def chain(spring: Spring) -> dict[str, Any]:
        feel = {
            "stiffness": spring.stiffness,
            "dragForce": spring.drag,
            "gravityPower": spring.gravity,
            "hitRadius": 0.03,
        }
        joints = [{"node": nodes[bone]} | feel for bone in spring.bones]
        return {"name": spring.name, "joints": joints} | ({"colliderGroups": [0]} if spring.collides else {})

    return {
        "specVersion": "1.0",
        "colliders": [
            {
                "node": nodes[bone],
                "shape": {"capsule": {"offset": start.tolist(), "tail": end.tolist(), "radius": radius}},
            }
            for bone, start, end, radius in COLLIDERS
        ],
        "colliderGroups": [{"name": "body", "colliders": list(range(len(COLLIDERS)))}],
        "springs": [chain(spring) for spring in springs],
    }
