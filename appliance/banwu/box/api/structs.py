"""Lets a route declare msgspec structs, which banwu's values are, as its body and its reply.

    @router.post("/api/playback/seek")
    def seek(body: JsonBody[Seek], show: ShowDep) -> JsonReply[Playback]: ...

FastAPI asks pydantic to read, write and describe a type. Through pydantic's hooks for third-party types, these two
annotations pass each of those jobs on to msgspec.
"""

import codecs
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import Body
from pydantic import GetCoreSchemaHandler, GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from banwu.box.api.struct_schemas import describe
from banwu.box.songs.titles import readable
from banwu.errors import BanwuError, value_invalid
from banwu.messages import Message

T = TypeVar("T")
LONGEST_NAME = 60  # characters of an unknown name that a refusal quotes


def refuse_unknown(what: str, given: Iterable[str], known: Sequence[str]) -> None:
    """If a misspelt name were passed over, the wrong thing would be done: "play" with no song resumes the last."""
    for name in given:
        if name not in known:
            choice = f"use {', '.join(known)}" if known else "this route takes none"
            raise BanwuError(Message("name_unknown", what=what, name=name[:LONGEST_NAME], choice=choice))


def decode_body(kind: Any, body: bytes) -> Any:
    """Players' HTTP clients are careless: a body may have a byte order mark, be empty, or hold numbers in strings."""
    text = body.removeprefix(codecs.BOM_UTF8).strip() or b"{}"
    fields = _fields_of(kind)
    try:
        if fields is not None:
            refuse_unknown("field", msgspec.json.decode(text, type=dict[str, msgspec.Raw]), fields)
        return msgspec.json.decode(text, type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BanwuError(value_invalid(error)) from error


@cache
def _fields_of(kind: Any) -> list[str] | None:
    """None for a body that is no struct, whose route checks it."""
    info = msgspec.inspect.type_info(kind)
    return [field.encode_name for field in info.fields] if isinstance(info, msgspec.inspect.StructType) else None


def _description(kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    """A schema that checks nothing, and stands for `kind` in the OpenAPI document."""
    described = GetPydanticSchema(get_pydantic_json_schema=lambda _, json_handler: describe(kind, json_handler))
    return handler.generate_schema(Annotated[Any, described])


def _body_schema(kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    return core_schema.no_info_before_validator_function(partial(decode_body, kind), _description(kind, handler))


def _reply_schema(kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    serializer = core_schema.plain_serializer_function_ser_schema(_to_builtins)
    description = _description(kind, handler)
    return core_schema.json_or_python_schema(description, description, serialization=serializer)


def _to_builtins(value: object) -> Any:
    """A file's name that is not UTF-8 is shown readably."""
    return msgspec.to_builtins(value, enc_hook=readable)


JsonBody = Annotated[T, GetPydanticSchema(_body_schema), Body()]
JsonReply = Annotated[T, GetPydanticSchema(_reply_schema)]
