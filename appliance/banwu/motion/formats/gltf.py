"""The binary glTF container, which .glb, .vrm and .vrma files all are."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from banwu.motion.formats.glb_header import (
    BINARY_CHUNK,
    CHUNK_HEADER,
    FILE_HEADER,
    JSON_CHUNK,
    JSON_START,
    MAGIC,
    VERSION,
    GlbHeader,
)

VERTICES, INDICES = 34962, 34963  # what a buffer view is bound as
_COMPONENTS = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
_SHAPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}


@dataclass
class Gltf:
    tree: dict[str, Any] = field(default_factory=lambda: {"asset": {"version": "2.0", "generator": "banwu"}})
    blob: bytearray = field(default_factory=bytearray)

    def add(self, kind: str, **entry: Any) -> int:
        """Append to a top-level list, such as `nodes`, and return the index."""
        self.tree.setdefault(kind, []).append(entry)
        return len(self.tree[kind]) - 1

    def view(self, data: bytes, target: int | None = None) -> int:
        start = len(self.blob)
        self.blob += data + bytes(-len(data) % 4)
        bound = {"target": target} if target else {}
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **bound)

    def accessor(self, values: np.ndarray, target: int | None = None) -> int:
        if values.dtype.kind == "f":
            values = values.astype(np.float32)
        columns = np.ascontiguousarray(values.reshape(len(values), -1).T)  # numpy is slow down a narrow table
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes(), target),
            componentType=_COMPONENTS[values.dtype.name],
            type=_SHAPES[values.shape[1:]],
            count=len(values),
            min=columns.min(axis=1).tolist(),
            max=columns.max(axis=1).tolist(),
        )

    def skeleton(self, joints: dict[str, tuple[str, np.ndarray]]) -> dict[str, int]:
        """Add a node for each name -> (parent or "", offset from it), parents first, and return their indices."""
        nodes: dict[str, int] = {}
        for name, (parent, offset) in joints.items():
            nodes[name] = self.add("nodes", name=name, translation=np.round(offset.astype(float), 6).tolist())
            if parent:
                self.tree["nodes"][nodes[parent]].setdefault("children", []).append(nodes[name])
        return nodes

    def to_bytes(self) -> bytes:
        text = json.dumps(self.tree | {"buffers": [{"byteLength": len(self.blob)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks: list[bytes | bytearray] = [
            CHUNK_HEADER.pack(len(text), JSON_CHUNK),
            text,
            CHUNK_HEADER.pack(len(self.blob), BINARY_CHUNK),
            self.blob,
        ]
        length = FILE_HEADER.size + sum(len(chunk) for chunk in chunks)
        return b"".join([FILE_HEADER.pack(MAGIC, VERSION, length), *chunks])

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        json_end = JSON_START + GlbHeader.parse(data).json_length
        return cls(json.loads(data[JSON_START:json_end]), bytearray(data[json_end + CHUNK_HEADER.size :]))
