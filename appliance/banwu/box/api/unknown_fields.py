"""Refusing what a request should not have. If a misspelt field were passed over, the wrong thing would be done."""

from collections.abc import Collection, Iterable

from msgspec.inspect import CollectionType, DictType, Metadata, StructType, Type, UnionType

from banwu.errors import BanwuError

LONGEST_NAME = 60  # characters of an unknown name that a refusal quotes


def refuse_unknown(what: str, given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            choice = f"use {', '.join(known)}" if known else "this route takes none"
            raise BanwuError(f"there is no {what} {name[:LONGEST_NAME]!r}: {choice}")


def refuse_unknown_fields(value: object, kind: Type) -> None:
    """Check decoded JSON at every depth, so that no route depends on how its structs were declared."""
    match kind, value:
        case Metadata(), _:
            refuse_unknown_fields(value, kind.type)
        case UnionType(), _:
            for member in kind.types:
                refuse_unknown_fields(value, member)
        case StructType(), dict(given):
            fields = {field.encode_name: field.type for field in kind.fields}
            refuse_unknown("field", given, fields)
            for name, item in given.items():
                refuse_unknown_fields(item, fields[name])
        case DictType(), dict(given):
            for item in given.values():
                refuse_unknown_fields(item, kind.value_type)
        case CollectionType(), list(items):
            for item in items:
                refuse_unknown_fields(item, kind.item_type)
