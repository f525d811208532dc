"""What all the API's routes have in common: how they read a request, and how they refuse one."""

from collections.abc import Callable, Coroutine
from typing import Any

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from msgspec import Struct

from banwu.box.api.refusals import ErrorReply
from banwu.box.api.structs import JsonReply, decode_body, refuse_unknown

MSGPACK = "application/msgpack"
# This tells readers of the OpenAPI document about credentials. The guard has checked them before any route runs.
TOKEN = HTTPBearer(scheme_name="token", description="Needed from other hosts than the box", auto_error=False)
# The `openapi_extra` of a route that reads its own body, which is not JSON.
TAKES_BYTES: dict[str, Any] = {"requestBody": {"content": {"application/octet-stream": {}}}}


class NoFields(Struct):
    """The body of a route that takes none."""


class UnparsedRequest(Request):
    """Hands FastAPI the body's bytes whatever the content type says, for `JsonBody` to parse."""

    async def body(self) -> bytes:
        return await super().body() or b"{}"  # FastAPI would call an empty one missing

    async def json(self) -> bytes:
        return await self.body()


class StrictRoute(APIRoute):
    """Refuses query parameters and fields that the route does not declare, which FastAPI would pass over."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        if self.path.startswith("/api/hub/"):  # a room of the next release may say more than this one knows
            return handle
        query_parameters = [parameter.alias for parameter in self.dependant.query_params]
        takes_json = self.body_field is not None
        takes_bytes = "requestBody" in (self.openapi_extra or {})

        async def handle_strictly(request: Request) -> Response:
            refuse_unknown("query parameter", request.query_params, query_parameters)
            if takes_json:
                return await handle(UnparsedRequest(request.scope, request.receive))
            if not takes_bytes:
                decode_body(NoFields, await request.body())
            return await handle(request)

        return handle_strictly


def api_router() -> APIRouter:
    refused = {"description": "Refused", "model": JsonReply[ErrorReply]}
    return APIRouter(route_class=StrictRoute, dependencies=[Depends(TOKEN)], responses={"4XX": refused})


def sends(media_type: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that makes its own reply, which is not JSON."""
    return {200: {"content": {media_type: {}}}}


def packed(message: object) -> Response:
    """The reply to another box."""
    return Response(msgspec.msgpack.encode(message), media_type=MSGPACK)
