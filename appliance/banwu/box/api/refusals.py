"""Every error is one line of JSON."""

import msgspec
from fastapi import Response
from msgspec import Struct


class ErrorReply(Struct, frozen=True):
    error: str
    code: str


def refusal(status: int, code: str, error: str) -> Response:
    return Response(msgspec.json.encode(ErrorReply(error, code)), status, media_type="application/json")
