"""A long list of byte strings that stays on disk, so that a two-hour dance takes little memory."""

import os
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any, overload

SCRATCH = "/var/tmp"  # unless TMPDIR names another folder; /tmp is often held in memory


class Spool(Sequence[bytes]):
    """Any thread may read it. It holds its file open, so the file needs no name and may be deleted.

    What does not fit on the disk is held in memory.
    """

    def __init__(self, items: Iterable[bytes] = ()) -> None:
        self._descriptor: int | None = None
        self._offsets = array("q", [0])  # of each item in the file, and then of the last one's end
        self._in_memory: list[bytes] = []  # the items after those in the file
        for item in items:
            self.append(item)

    @classmethod
    def in_file(cls, descriptor: int, start: int, sizes: Sequence[int]) -> "Spool":
        """Items that lie one after another in an open file, which the caller may close. Nothing can be appended."""
        spool = cls()
        spool._hold(descriptor)
        spool._offsets = array("q", accumulate(sizes, initial=start))
        return spool

    def append(self, item: bytes) -> None:
        if not self._in_memory and self._write(item):
            self._offsets.append(self._offsets[-1] + len(item))
        else:
            self._in_memory.append(item)

    def __len__(self) -> int:
        return len(self._offsets) - 1 + len(self._in_memory)

    @overload
    def __getitem__(self, index: int) -> bytes: ...
    @overload
    def __getitem__(self, index: slice) -> list[bytes]: ...
    def __getitem__(self, index: int | slice) -> bytes | list[bytes]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index, on_disk = range(len(self))[index], len(self._offsets) - 1
        if self._descriptor is None or index >= on_disk:
            return self._in_memory[index - on_disk]
        start, end = self._offsets[index : index + 2]
        return os.pread(self._descriptor, end - start, start)

    def __reduce__(self) -> tuple[Any, ...]:
        """Sent to another process, the items go one at a time into a file of that process's own.

        They travel as integers, because pickle keeps every `bytes` alive on both sides until the message has ended.
        """
        return _ArrivingSpool, (), None, self._as_integers()

    def _as_integers(self) -> Iterator[int]:
        for item in self:
            yield int.from_bytes(b"\x01" + item)  # the first byte keeps any leading zeros

    def _write(self, item: bytes) -> bool:
        """Whether all of it is now in the file."""
        with suppress(OSError):
            descriptor = self._descriptor
            if descriptor is None:
                with tempfile.TemporaryFile(dir=os.environ.get("TMPDIR") or SCRATCH) as file:
                    descriptor = self._hold(file.fileno())
            return os.pwrite(descriptor, item, self._offsets[-1]) == len(item)
        return False

    def _hold(self, descriptor: int) -> int:
        self._descriptor = os.dup(descriptor)
        weakref.finalize(self, os.close, self._descriptor)
        return self._descriptor


class _ArrivingSpool(Spool):
    """A spool that pickle fills."""

    def extend(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.append(number.to_bytes((number.bit_length() + 7) // 8)[1:])
