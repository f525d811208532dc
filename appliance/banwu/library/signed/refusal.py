"""Why a pack was not installed."""

from os import PathLike
from typing import Literal

from banwu.errors import FileError

Reason = Literal["unsigned", "untrusted", "altered", "older", "newer", "path", "size", "disk", "trial", "interrupted"]


class PackRefusal(FileError):
    """The box dances as it did. Only after `interrupted` is another try with the same pack of any use."""

    def __init__(self, path: str | PathLike[str], cause: str, reason: Reason) -> None:
        super().__init__(path, cause)
        self.args, self.reason = (path, cause, reason), reason
