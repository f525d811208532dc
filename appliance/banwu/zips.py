"""Reading the members of a ZIP that may be damaged, or may unpack to far more than it says."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from copy import copy

DEFLATE64 = 9  # the zip format's number for it
# What reading a damaged archive raises; RuntimeError where it is encrypted.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OverflowError, RuntimeError, ValueError)


class UnboundedMethod(ValueError):
    """zipfile unpacks bzip2 and LZMA with no bound: a kilobyte can become a gigabyte in one call."""


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's bytes, in chunks. Unlike zipfile alone, this reads Deflate64, which Windows writes."""
    inflate, step = bytes, 1 << 20
    if member.header_offset < 0:  # seeking there would look like a fault of the disk
        raise zipfile.BadZipFile("a member starts before the file does")
    if member.compress_type == DEFLATE64:
        import inflate64

        inflate = inflate64.Inflater().inflate
        step = 4096  # it can swell 30,000 times
        member = copy(member)  # zipfile is told that it is stored, and so hands over the packed bytes
        member.compress_type, member.file_size = zipfile.ZIP_STORED, member.compress_size
        del member.CRC  # which is that of the inflated bytes
    elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnboundedMethod("was zipped with a method that banwu does not read: zip it again with Deflate")
    with archive.open(member) as packed:
        while chunk := packed.read(step):
            yield inflate(chunk)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most_bytes: int) -> bytes:
    """Up to one byte more than asked, which tells of a member that is too long."""
    chunks, size = [], 0
    for chunk in unpack(archive, member):
        chunks.append(chunk[: most_bytes + 1 - size])
        size += len(chunk)
        if size > most_bytes:
            break
    return b"".join(chunks)
