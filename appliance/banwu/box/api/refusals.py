"""Every error is one line of JSON."""

import msgspec
from fastapi import Response
from msgspec import Struct
from starlette.exceptions import HTTPException

from banwu.box.explanations import Explanation, explain
from banwu.file_names import readable
from banwu.messages import Message


class ErrorReply(Struct, frozen=True):
    error: str
    code: str  # the kind of refusal; the explanation has a code for its very cause
    explanation: Explanation


class BodyTooLarge(HTTPException):
    """FastAPI lets only this kind of error pass while it reads a body."""

    def __init__(self, message: Message) -> None:
        super().__init__(413)
        self.message = message


def refusal(status: int, code: str, message: Message) -> Response:
    reply = ErrorReply(readable(str(message)), code, explain(message))
    return Response(msgspec.json.encode(reply), status, media_type="application/json")
