"""Why a release was not taken in or installed. The words are in `banwu/messages/software.toml`."""

from banwu.errors import BanwuError
from banwu.messages import Message


class SoftwareRefusal(BanwuError):
    """The box runs as it did. The message's only value is `detail`, so that root can pass it on in one line."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message, self.code = message, message.code
        self.detail = message.values.get("detail", "")
