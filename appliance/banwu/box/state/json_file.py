"""Small JSON files in the state folder, each with its format's version."""

from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from msgspec import Raw, Struct

from banwu.errors import FileError, too_new, unreadable
from banwu.files import replacing

T = TypeVar("T")
FORMAT = 1


class _Envelope(Struct):
    format: int
    content: Raw


class JsonFile(Generic[T]):
    def __init__(self, path: Path, kind: type[T], private: bool = False) -> None:
        """A `private` file holds a secret, and only its owner may read it."""
        self.path, self._kind, self._private = path, kind, private

    def load(self) -> T:
        """An empty value if there is no file. A damaged one is set aside, since the box must start."""
        try:
            envelope = msgspec.json.decode(self.path.read_bytes(), type=_Envelope)
            if envelope.format > FORMAT:
                raise FileError(self.path, too_new(envelope.format))
            return msgspec.json.decode(envelope.content, type=self._kind)
        except FileNotFoundError:
            pass
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            self.path.replace(f"{self.path}.damaged")
        except OSError as error:
            raise unreadable(self.path, error) from error
        return self._kind()

    def save(self, value: T) -> None:
        with replacing(self.path) as scratch:
            if self._private:
                scratch.chmod(0o600)
            scratch.write_bytes(msgspec.json.encode({"format": FORMAT, "content": value}))
