"""Damage that a song's id does not show, and repairs that a file's size and time do not."""

import os

from banwu.music.identity import BLOCK_BYTES, BLOCKS


def with_a_gap(content):
    """The same file with zeros from its third sampled block to its fourth."""
    step = (len(content) - BLOCK_BYTES) // (BLOCKS - 1)
    start, end = 2 * step + BLOCK_BYTES + BLOCKS, 3 * step - BLOCKS
    assert end > start, "the file is too short to have a gap between its blocks"
    return content[:start] + bytes(end - start) + content[end:]


def overwrite_keeping_time(path, content):
    before = path.stat()
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
