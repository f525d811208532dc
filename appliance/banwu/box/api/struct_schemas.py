"""Describes msgspec structs in the OpenAPI document, each once and under its own name."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.inspect import StructType
from pydantic import GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import core_schema


def describe(kind: Any, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
    """The JSON schema of a body or a reply. The structs that it holds join the document's components."""
    (schema,), components = msgspec.json.schema_components([kind], ref_template="{name}", schema_hook=_describe_path)
    if handler.mode == "serialization":
        _require_what_is_always_sent(kind, components)
    elif "$ref" in schema:
        components[schema["$ref"]]["additionalProperties"] = False  # a body's unknown fields are refused

    references = {name: _new_component(name, handler) for name in components}
    for name, component in components.items():
        handler.resolve_ref_schema(references[name]).update(_with_references(component, references))
    return _with_references(schema, references)


def _describe_path(kind: type) -> JsonSchemaValue:
    if kind is not Path:
        raise NotImplementedError  # msgspec then names the type that has no schema
    return {"type": "string"}


def _require_what_is_always_sent(kind: Any, components: dict[str, JsonSchemaValue]) -> None:
    """A field with a default may be left out of a body, but a reply has it."""
    for struct in _structs_in(msgspec.inspect.type_info(kind)):
        if not struct.cls.__struct_config__.omit_defaults:
            components[struct.cls.__name__]["required"] = [field.encode_name for field in struct.fields]


def _structs_in(info: object) -> Iterator[StructType]:
    """msgspec describes a type as a tree of structs and tuples."""
    if isinstance(info, StructType):
        yield info
    branches = msgspec.structs.astuple(info) if isinstance(info, msgspec.Struct) else info
    if isinstance(branches, tuple):
        for branch in branches:
            yield from _structs_in(branch)


def _new_component(name: str, handler: GetJsonSchemaHandler) -> JsonSchemaValue:
    """A reference to an empty component. pydantic makes one for each named schema that it meets inside another."""
    return handler(core_schema.list_schema(core_schema.any_schema(ref=name)))["items"]


def _with_references(schema: Any, references: dict[str, JsonSchemaValue]) -> Any:
    """With pydantic's references in place of msgspec's."""
    if isinstance(schema, list):
        return [_with_references(item, references) for item in schema]
    if not isinstance(schema, dict):
        return schema
    converted = {key: _with_references(value, references) for key, value in schema.items()}
    return converted | references[schema["$ref"]] if "$ref" in schema else converted
