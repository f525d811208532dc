"""The build of the avatar that a VMC receiver shows.

VMC has no message for a bone's rotation alone, and receivers such as EVMC4U move each bone to the position that comes
with it. An avatar therefore keeps its shape only if it is sent its own bones' positions, and no message
asks a receiver for those.
"""

import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from banwu.errors import FileError
from banwu.motion.formats.gltf import Gltf
from banwu.motion.formats.humanoid import JOINTS
from banwu.motion.formats.read_gltf import node_positions
from banwu.text import read_limited

LARGEST = 100 << 20  # bytes
HALF_TURN = np.array([-1, 1, -1])  # a VRM 0 avatar faces -Z
_OWN_OFFSETS = np.array([offset for _, offset in JOINTS.values()])


class Build(NamedTuple):
    offsets: np.ndarray = _OWN_OFFSETS  # [JOINTS, 3] metres from the parent; the hips' from the floor

    def hips_at(self, ours: np.ndarray) -> np.ndarray:
        """Travel is scaled by the height of the hips, or the avatar would sink or float."""
        scale = self.offsets[0, 1] / _OWN_OFFSETS[0, 1]
        return self.offsets[0] + scale * (ours - _OWN_OFFSETS[0])


def unity_name(joint: str) -> str:
    """Unity and VRM 0 name the thumb's bones one step further out than VRM 1.0 does."""
    name = joint.replace("ThumbProximal", "ThumbIntermediate").replace("ThumbMetacarpal", "ThumbProximal")
    return name[0].upper() + name[1:]


def read_build(vrm: Path) -> Build:
    content = read_limited(vrm, LARGEST)
    try:
        places = _bone_places(Gltf.from_bytes(content).tree)
        offsets = np.array([_offset(joint, places) for joint in JOINTS], float)
        if not np.isfinite(offsets).all() or offsets[0, 1] <= 0:
            raise ValueError("its hips are not above the floor")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, struct.error) as error:
        raise FileError(vrm, "is not a VRM avatar") from error
    return Build(offsets)


def _bone_places(tree: dict[str, Any]) -> dict[str, np.ndarray]:
    extensions, positions = tree["extensions"], node_positions(tree["nodes"])
    if "VRMC_vrm" in extensions:
        bones = extensions["VRMC_vrm"]["humanoid"]["humanBones"]
        return {joint: positions[bones[joint]["node"]] for joint in JOINTS if joint in bones}
    nodes = {bone["bone"].lower(): bone["node"] for bone in extensions["VRM"]["humanoid"]["humanBones"]}
    names = {joint: unity_name(joint).lower() for joint in JOINTS}
    return {joint: positions[nodes[name]] * HALF_TURN for joint, name in names.items() if name in nodes}


def _offset(joint: str, places: dict[str, np.ndarray]) -> np.ndarray:
    """From the nearest bone above it that the avatar has. Receivers ignore a bone that it lacks."""
    if joint not in places:
        return np.zeros(3)
    parent = JOINTS[joint][0]
    while parent and parent not in places:
        parent = JOINTS[parent][0]
    return places[joint] - places[parent] if parent else places[joint]
