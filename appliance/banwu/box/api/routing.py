"""Routes whose bodies and replies are msgspec structs, as everything else in banwu is, described in OpenAPI."""

import asyncio
import codecs
import inspect
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec
from fastapi import FastAPI, Request, Response
from msgspec import Struct
from starlette.concurrency import run_in_threadpool

from banwu.box.songs.titles import readable
from banwu.errors import BanwuError

Handler = TypeVar("Handler", bound=Callable[..., Any])
JSON, MSGPACK = "application/json", "application/msgpack"
LONGEST_NAME = 60  # characters of an unknown name that a refusal quotes
_GIVEN = ("box", "body", "now", "request")  # a handler's other parameters come from the path and the query


class ErrorReply(Struct, frozen=True):
    error: str
    code: str


class _NoFields(Struct):
    """The body of a route that takes none."""


def reply(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value, enc_hook=readable), status, media_type=JSON)


async def finished(future: Future[Any]) -> None:
    """Wait for work that others may also be waiting for, however it ends."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()
    future.add_done_callback(lambda _: loop.call_soon_threadsafe(done.set))
    await done.wait()


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    handler: Callable[..., Any]
    sends: str  # the media type of a handler that makes its own response

    @property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    def endpoint(self, box: object) -> Callable[..., Any]:
        """A plain handler runs in a thread, since it may wait for a disk."""
        parameters = inspect.signature(self.handler).parameters
        asked = [parameter for name, parameter in parameters.items() if name not in _GIVEN]
        in_query = [parameter.name for parameter in asked if f"{{{parameter.name}}}" not in self.path]
        may_read_its_own_body = "request" in parameters and "body" not in parameters
        kind = self.hints.get("body", _NoFields)
        fields = _fields_of(kind)

        async def endpoint(request: Request, **values: object) -> Response:
            _refuse_unknown("query parameter", request.query_params, in_query)
            body = None if may_read_its_own_body else _decode(await request.body(), kind, fields)
            given = {"box": box, "body": body, "now": request.state.arrived, "request": request}
            values |= {name: given[name] for name in _GIVEN if name in parameters}
            if inspect.iscoroutinefunction(self.handler):
                result = await self.handler(**values)
            else:
                result = await run_in_threadpool(self.handler, **values)
            return result if isinstance(result, Response) else reply(result)

        request = inspect.Parameter("request", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Request)
        endpoint.__signature__ = inspect.Signature([request, *asked])  # type: ignore[attr-defined]
        return endpoint


class Routes(list[Route]):
    def __call__(self, line: str, sends: str = JSON) -> Callable[[Handler], Handler]:
        def note(handler: Handler) -> Handler:
            method, path = line.split()
            self.append(Route(method, path, handler, sends))
            return handler

        return note


def add_routes(app: FastAPI, routes: list[Route], box: object) -> None:
    for route in routes:
        about = {"name": route.handler.__name__, "description": inspect.getdoc(route.handler)}
        app.add_api_route(route.path, route.endpoint(box), methods=[route.method], **about)  # type: ignore[arg-type]
    outline = app.openapi
    app.openapi = lambda: _described(outline(), routes)  # type: ignore[method-assign]


def _fields_of(kind: Any) -> list[str] | None:
    """None for a body that is no struct, whose handler checks it."""
    is_struct = isinstance(kind, type) and issubclass(kind, Struct)
    return [field.encode_name for field in msgspec.structs.fields(kind)] if is_struct else None


def _refuse_unknown(what: str, given: Iterable[str], known: list[str]) -> None:
    """If a misspelt name were passed over, the wrong thing would be done: "play" with no song resumes the last."""
    for name in given:
        if name not in known:
            choice = f"use {', '.join(known)}" if known else "this route takes none"
            raise BanwuError(f"there is no {what} {name[:LONGEST_NAME]!r}: {choice}")


def _decode(body: bytes, kind: Any, fields: list[str] | None) -> Any:
    """Whatever the content type says: players' HTTP clients often send none."""
    text = body.removeprefix(codecs.BOM_UTF8).strip() or b"{}"
    try:
        if fields is not None:
            _refuse_unknown("field", msgspec.json.decode(text, type=dict[str, msgspec.Raw]), fields)
        return msgspec.json.decode(text, type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BanwuError(str(error).replace("`$.", "`")) from error


def _described(document: dict[str, Any], routes: list[Route]) -> dict[str, Any]:
    """Add the schemas of bodies and replies to what FastAPI knows of paths and queries."""
    kinds = [
        ErrorReply,
        *(kind for route in routes for name, kind in route.hints.items() if name in ("body", "return")),
    ]
    kinds = [kind for kind in kinds if kind is not Response]
    schemas, components = msgspec.json.schema_components(
        kinds,
        ref_template="#/components/schemas/{name}",
        schema_hook=lambda kind: {"type": "string"} if kind is Path else {},
    )

    for kind, schema in zip(kinds, schemas, strict=True):
        if "$ref" in schema and any(route.hints.get("body") is kind for route in routes):
            components[schema["$ref"].rpartition("/")[2]]["additionalProperties"] = False

    def content(kind: Any, media: str = JSON) -> dict[str, Any]:
        return {"content": {media: {"schema": schemas[kinds.index(kind)]} if kind in kinds else {}}}

    for route in routes:
        operation = document["paths"][route.path][route.method.lower()]
        if "body" in route.hints:
            operation["requestBody"] = content(route.hints["body"])
        operation["responses"] = {
            "200": {"description": "Done", **content(route.hints["return"], route.sends)},
            "4XX": {"description": "Refused", **content(ErrorReply)},
        }
    security = {"token": {"type": "http", "scheme": "bearer", "description": "Needed from other hosts than the box"}}
    return document | {
        "components": {"schemas": components, "securitySchemes": security},
        "security": [{}, {"token": []}],
    }
