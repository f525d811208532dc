"""The errors that users see: one line, naming the file and the cause."""

from os import PathLike

from banwu.messages import Message, one_line, recognised


class BanwuError(Exception):
    """Something that the user can put right. One that may reach a page is raised with a `Message`, and not a text."""


class FileError(BanwuError):
    """A file that cannot be read or written."""

    def __init__(self, path: str | PathLike[str], cause: str | Message) -> None:
        self.path, self.cause = path, one_line(str(cause))
        super().__init__(path, cause if isinstance(cause, Message) else self.cause)

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class Unreadable(FileError):
    """The system would not hand the file over, which says nothing of what is in it."""


class NotStored(FileError):
    """A change could not be written, and so was not made."""


class Conflict(BanwuError):
    """Somebody else has changed it meanwhile."""


def message_of(error: BaseException) -> Message:
    given = error.args[-1] if error.args else None
    if isinstance(error, FileError):
        return Message("file", given if isinstance(given, Message) else recognised(error.cause), path=error.path)
    return given if isinstance(given, Message) else recognised(str(error))


def value_invalid(error: Exception) -> Message:
    """For msgspec's complaint about a value, whose place it writes as `$.name`."""
    return Message("value_invalid", recognised(str(error).replace("`$.", "`")))


def unreadable(path: str | PathLike[str], error: OSError) -> Unreadable:
    return Unreadable(path, f"cannot be read: {error.strerror or error}")


def unwritable(path: str | PathLike[str], error: OSError) -> FileError:
    return FileError(path, f"cannot be written: {error.strerror or error}")


def too_new(version: int) -> str:
    """The cause, for a file in a format of a later release."""
    return f"has format {version}, from a newer banwu: upgrade this one"
