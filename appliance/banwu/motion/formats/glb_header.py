"""The start of a binary glTF file, which .glb, .vrm and .vrma files all are.

A file is a header and then chunks, each after its own length and type. The first chunk is the JSON description.
"""

import struct
from typing import NamedTuple, Self

MAGIC, VERSION = b"glTF", 2
JSON_CHUNK, BINARY_CHUNK = b"JSON", b"BIN\0"
FILE_HEADER = struct.Struct("<4sII")  # magic, version, length
CHUNK_HEADER = struct.Struct("<I4s")  # length, type
JSON_START = FILE_HEADER.size + CHUNK_HEADER.size  # bytes


class GlbHeader(NamedTuple):
    magic: bytes
    version: int
    file_length: int
    json_length: int
    first_chunk: bytes

    @classmethod
    def parse(cls, content: bytes) -> Self:
        """Raises struct.error where the content is shorter than JSON_START."""
        return cls(*FILE_HEADER.unpack_from(content), *CHUNK_HEADER.unpack_from(content, FILE_HEADER.size))

    @property
    def is_valid(self) -> bool:
        return self.magic == MAGIC and self.version == VERSION and self.first_chunk == JSON_CHUNK
