"""Kugou's KRC files, which are compressed and masked."""

import zlib

import numpy as np

from banwu.errors import BanwuError

MAGIC = b"krc1"
MASK = np.frombuffer(b"@Gaw^2tGQ61-\xce\xd2ni", np.uint8)


def unpack(content: bytes, most_bytes: int) -> bytes:
    masked = np.frombuffer(content, np.uint8)[len(MAGIC) :]
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress((masked ^ np.resize(MASK, len(masked))).tobytes(), most_bytes)
    except zlib.error as error:
        raise BanwuError("is damaged") from error
    if not inflater.eof:
        raise BanwuError(f"is cut off, or unpacks to more than {most_bytes >> 20} MB")
    return text
