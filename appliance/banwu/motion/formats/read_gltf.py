"""The animations of a .glb or .vrma file."""

from typing import Any

import numpy as np

from banwu.motion import quaternion as q
from banwu.motion.capture import MOST_POSES, Capture, articulate, check_size, repeated_pose
from banwu.motion.formats.faces import MOST_MORPHS, face_channels, moves_the_face
from banwu.motion.formats.glb_header import MAGIC
from banwu.motion.formats.gltf import Gltf
from banwu.motion.formats.humanoid import JOINTS

FPS = 30  # at which the curves are sampled
BAKED = 2e-4  # seconds; keys this near the frames are the frames, but for the rounding of 32-bit times
MOST_ANIMATIONS = 1000
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


def read_gltf(content: bytes) -> list[Capture]:
    if not content.startswith(MAGIC):
        raise ValueError("it is no binary glTF")
    gltf = Gltf.from_bytes(content)
    if not gltf.tree.get("animations"):
        raise ValueError("it holds no animation")
    if "EXT_meshopt_compression" in gltf.tree.get("extensionsRequired", ()):
        raise ValueError("it is compressed with meshopt: export it without")
    if len(gltf.tree["animations"]) > MOST_ANIMATIONS:
        raise ValueError(f"it has more than {MOST_ANIMATIONS:,} animations: split it")
    check_size(1, len(gltf.tree["nodes"]), None)
    order, parents = _tree_order(gltf.tree["nodes"])
    nodes, joint_of = [gltf.tree["nodes"][index] for index in order], {node: n for n, node in enumerate(order)}
    offsets, turns, stretch = _rest_transforms(nodes, parents)
    rest, rest_turns = articulate(parents, offsets * stretch, turns)
    names = tuple(str(node.get("name", "")) for node in nodes)
    bones = {bone: joint_of[node] for bone, node in _humanoid(gltf.tree).items() if bone in JOINTS}
    expressions = _expressions(gltf.tree)

    captures: list[Capture] = []
    keys_read = 0
    for number, animation in enumerate(gltf.tree["animations"], 1):
        samplers = {}
        for channel in animation["channels"]:
            target = channel["target"]
            if target["path"] in ("translation", "rotation", "weights") and "node" in target:
                samplers[target["path"], target["node"]] = animation["samplers"][channel["sampler"]]
        accessors = [gltf.tree["accessors"][each[end]] for each in samplers.values() for end in ("input", "output")]
        keys_read += sum(abs(accessor["count"]) for accessor in accessors)
        check_size(keys_read / 8, 1, None)  # a pose has two curves, and a spline's key a time and three values
        curves = [(target, sampler, _accessor(gltf, sampler["input"])[:, 0]) for target, sampler in samplers.items()]
        first = min((keys[0] for *_, keys in curves), default=0)
        frames = FPS * (max((keys[-1] for *_, keys in curves), default=0) - first) + 1
        check_size(frames + sum(len(capture.places) for capture in captures), len(nodes), None)
        check_size(frames, len(nodes), FPS)
        times = first + np.arange(round(frames)) / FPS
        posed = {"translation": repeated_pose(offsets, len(times)), "rotation": repeated_pose(turns, len(times))}
        morphs: dict[str, np.ndarray] = {}
        for (path, node), sampler, keys in curves:
            values, interpolation = _accessor(gltf, sampler["output"]), sampler.get("interpolation")
            if path != "weights":
                posed[path][:, joint_of[node]] = _sample(keys, values, interpolation, times)
                continue
            for morph, weights in _face_weights(gltf.tree, node, values):
                if morph not in morphs and len(morphs) < MOST_MORPHS:
                    morphs[morph] = np.broadcast_to(_sample(keys, weights, interpolation, times), (len(times), 1))[:, 0]
        morphs |= {name: posed["translation"][:, joint_of[node], 0] for name, node in expressions.items()}
        places, world = articulate(parents, posed["translation"] * stretch, q.unit(posed["rotation"]))
        name = str(animation.get("name") or number) if len(gltf.tree["animations"]) > 1 else ""
        from_rest = q.multiply(world, q.inverse(rest_turns))
        face = face_channels(morphs)
        captures.append(Capture(names, places, FPS, from_rest, rest, tuple(parents), name, q.Y, bones, face=face))
    return captures


def node_positions(nodes: list[dict[str, Any]]) -> dict[int, np.ndarray]:
    """Where each node rests in the scene, by its number."""
    order, parents = _tree_order(nodes)
    offsets, turns, stretch = _rest_transforms([nodes[index] for index in order], parents)
    return dict(zip(order, articulate(parents, offsets * stretch, turns)[0], strict=True))


def _rest_transforms(nodes: list[dict[str, Any]], parents: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's offset, its turn, and the scale that its parents give to that offset."""
    offsets, turns, scales = map(np.array, zip(*map(_transform, nodes), strict=True))
    for joint, parent in enumerate(parents):
        scales[joint] *= scales[parent] if parent >= 0 else 1
    return offsets, turns, np.where(np.less(parents, 0), 1, scales[parents])[:, None]


def _tree_order(nodes: list[dict[str, Any]]) -> tuple[list[int], list[int]]:
    """The nodes with parents first, and each one's parent in that order."""
    children = [child for node in nodes for child in node.get("children", ())]
    if len(set(children) & set(range(len(nodes)))) < len(children):
        raise ValueError("one of its nodes has two parents, or is not there")
    order = sorted(set(range(len(nodes))) - set(children))
    parents = [-1] * len(order)
    for joint, node in enumerate(order):  # it grows as it goes
        order += nodes[node].get("children", ())
        parents += [joint] * (len(order) - len(parents))
    return order, parents


def _transform(node: dict[str, Any]) -> tuple[np.ndarray, np.ndarray, float]:
    """Skeletons are scaled evenly, so one number does for the scale."""
    if "matrix" in node:
        *axes, offset = np.array(node["matrix"], np.float32).reshape(4, 4)[:, :3]
        return offset, q.from_axes(q.unit(axes[0]), q.unit(axes[1])), float(np.linalg.norm(axes[1]))
    offset, turn = node.get("translation", (0, 0, 0)), node.get("rotation", q.IDENTITY)
    return np.array(offset, np.float32), np.array(turn, np.float32), float(np.abs(node.get("scale", 1)).mean())


def _humanoid(tree: dict[str, Any]) -> dict[str, int]:
    extensions = tree.get("extensions", {})
    vrm = extensions.get("VRMC_vrm_animation") or extensions.get("VRMC_vrm") or {}
    return {bone: entry["node"] for bone, entry in vrm.get("humanoid", {}).get("humanBones", {}).items()}


def _expressions(tree: dict[str, Any]) -> dict[str, int]:
    """The nodes of a .vrma that keep the weight of one of the face's expressions in their X."""
    listed = tree.get("extensions", {}).get("VRMC_vrm_animation", {}).get("expressions", {})
    entries = listed.get("preset", {}) | listed.get("custom", {})
    return {name: entry["node"] for name, entry in entries.items() if moves_the_face(name)}


def _face_weights(tree: dict[str, Any], node: int, values: np.ndarray) -> list[tuple[str, np.ndarray]]:
    """Of a mesh's morphs, those that move the face, each with its own keys' values [keys, 1]."""
    mesh = tree["nodes"][node].get("mesh")
    extras = tree["meshes"][mesh].get("extras") if mesh is not None else None
    names = extras.get("targetNames", ()) if isinstance(extras, dict) else ()
    if not names or len(values) % len(names):
        return []
    return [(name, values[place :: len(names)]) for place, name in enumerate(map(str, names)) if moves_the_face(name)]


def _accessor(gltf: Gltf, index: int) -> np.ndarray:
    accessor = gltf.tree["accessors"][index]
    view, kind = gltf.tree["bufferViews"][accessor["bufferView"]], np.dtype(_COMPONENTS[accessor["componentType"]])
    width, start = _WIDTHS[accessor["type"]], view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
    if not 0 < accessor["count"] <= MOST_POSES:
        raise ValueError(f"one of its curves has {accessor['count']} keys")
    strides = view.get("byteStride") or width * kind.itemsize, kind.itemsize
    values = np.ndarray((accessor["count"], width), kind, gltf.blob, start, strides)
    return values / np.float32(1 if kind.kind == "f" else np.iinfo(kind).max)


def _sample(keys: np.ndarray, values: np.ndarray, interpolation: str | None, times: np.ndarray) -> np.ndarray:
    if len(keys) == 1:
        return values[len(values) // 2]
    if len(values) == len(keys) == len(times) and np.abs(keys - times).max() < BAKED:
        return values
    at = np.interp(times + 1e-6, keys, np.arange(len(keys)))
    if interpolation == "STEP":
        return values[at.astype(int)]
    before = np.minimum(at.astype(int), len(keys) - 2)
    share = (at - before)[:, None]
    if interpolation == "CUBICSPLINE":
        arriving, points, leaving = values.reshape(len(keys), 3, -1).swapaxes(0, 1)
        a, b, span = points[before], points[before + 1], np.diff(keys)[before, None]
        tangents = span * share * (1 - share) * ((1 - share) * leaving[before] - share * arriving[before + 1])
        return a + (b - a) * share**2 * (3 - 2 * share) + tangents
    a, b = values[before], values[before + 1]
    return q.slerp(a, q.nearest(b, a), share) if values.shape[1] == 4 else a + share * (b - a)
