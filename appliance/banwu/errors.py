"""The errors that users see: one line, naming the file and the cause."""

import re
from os import PathLike

LONGEST_CAUSE = 500  # characters


class BanwuError(Exception):
    """Something that the user can put right."""


class FileError(BanwuError):
    """A file that cannot be read or written."""

    def __init__(self, path: str | PathLike[str], cause: str) -> None:
        cause = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", cause)  # it may quote the file
        if len(cause) > LONGEST_CAUSE:
            cause = f"{cause[: LONGEST_CAUSE // 2]}…{cause[1 - LONGEST_CAUSE // 2 :]}"
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class Unreadable(FileError):
    """The system would not hand the file over, which says nothing of what is in it."""


class NotStored(FileError):
    """A change could not be written, and so was not made."""


class Conflict(BanwuError):
    """Somebody else has changed it meanwhile."""


def unreadable(path: str | PathLike[str], error: OSError) -> Unreadable:
    return Unreadable(path, f"cannot be read: {error.strerror or error}")


def unwritable(path: str | PathLike[str], error: OSError) -> FileError:
    return FileError(path, f"cannot be written: {error.strerror or error}")


def too_new(version: int) -> str:
    """The cause, for a file in a format of a later release."""
    return f"has format {version}, from a newer banwu: upgrade this one"
