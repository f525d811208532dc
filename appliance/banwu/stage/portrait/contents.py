"""The numbers and images in a VRM file, as glTF 2.0 lays them out."""

from base64 import b64decode
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from banwu.errors import BanwuError
from banwu.motion.formats.gltf import Gltf

MOST_ELEMENTS = 6_000_000  # of one accessor: the corners of two million triangles
LARGEST_TEXTURE = 8192  # pixels a side, which is as much as a small GPU takes
KEPT_TEXTURE = 1024  # pixels a side that a portrait has use for
COMPRESSIONS = {
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
}
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Contents:
    """Damage that has no message of its own raises whatever Python or NumPy makes of it."""

    def __init__(self, vrm: bytes) -> None:
        gltf = Gltf.from_bytes(vrm)
        self.tree = gltf.tree
        if COMPRESSIONS & set(self.tree.get("extensionsRequired", ())):
            raise BanwuError("it is compressed: export it without Draco, meshopt or KTX2")
        self._buffers = [_embedded(buffer) if "uri" in buffer else gltf.blob for buffer in self.tree.get("buffers", ())]

    def accessor(self, index: int) -> np.ndarray:
        """[count, width]."""
        accessor = self.tree["accessors"][index]
        shape, component = (accessor["count"], _WIDTHS[accessor["type"]]), accessor["componentType"]
        if shape[0] > MOST_ELEMENTS:
            raise BanwuError("one of its meshes is too large")
        values = self._table(accessor, shape, component) if "bufferView" in accessor else np.zeros(shape, np.float32)
        if "sparse" in accessor:
            sparse, values = accessor["sparse"], values.copy()
            rows = self._table(sparse["indices"], (sparse["count"], 1), sparse["indices"]["componentType"])
            values[rows[:, 0]] = self._table(sparse["values"], (sparse["count"], shape[1]), component)
        return values / np.iinfo(values.dtype).max if accessor.get("normalized") else values

    def image(self, index: int) -> np.ndarray:
        """[rows, columns, RGBA], as bytes."""
        entry = self.tree["images"][index]
        content = _embedded(entry) if "uri" in entry else self._view(entry["bufferView"])
        try:
            image = Image.open(BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
            if max(image.size) > LARGEST_TEXTURE:
                raise BanwuError(f"one of its textures is larger than {LARGEST_TEXTURE} pixels a side")
            return np.asarray(image.convert("RGBA").reduce(max(1, max(image.size) // KEPT_TEXTURE)))
        except (OSError, SyntaxError, Image.DecompressionBombError) as error:
            raise BanwuError("one of its textures is damaged") from error

    def _table(self, place: dict[str, Any], shape: tuple[int, int], component: int) -> np.ndarray:
        kind = np.dtype(_COMPONENTS[component])
        stride = self.tree["bufferViews"][place["bufferView"]].get("byteStride") or shape[1] * kind.itemsize
        view = self._view(place["bufferView"])
        return np.ndarray(shape, kind, view, place.get("byteOffset", 0), (stride, kind.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.tree["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return memoryview(self._buffers[view["buffer"]])[start : start + view["byteLength"]]


def _embedded(resource: dict[str, Any]) -> bytes:
    return b64decode(resource["uri"].partition(",")[2])
