"""Pickles of dictionaries, numbers and NumPy arrays, read without calling anything that the file names.

Even NumPy's own unpickling trusts a dtype's state, so the file gets only stand-ins that note what it asks for.

A restricted `pickle.Unpickler` would need the same stand-ins and the same limit on nested lists. A few bytes can also
make it fill the memory or overrun its stack, so it would need a process of its own, with limits and a safe way to send
the arrays back. Following the opcodes here is less than that, and has neither weakness.
"""

import pickletools
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

MOST_AXES = 4  # of nested lists that stand for an array
LONGEST_TEXT = 100  # characters, of which NumPy stores each in four bytes


class _Dtype:
    def __init__(self, code: str, *_flags: object) -> None:
        if not re.fullmatch(r"[biufUS]\d{1,3}", code):
            raise ValueError("it holds an array of objects")
        self.code, self.order = code, "="

    def build(self, state: list) -> None:
        self.order = ">" if state[1] == ">" else "<"

    def read(self, data: bytes | str, shape: list[int], order: Any = "C") -> np.ndarray:
        raw = data.encode("latin1") if isinstance(data, str) else data  # Python 2 had no bytes
        return np.frombuffer(raw, self.order + self.code).reshape(tuple(shape), order=order)


class _Array:
    def __init__(self, *_blank: object) -> None:
        self.values = np.zeros(0)

    def build(self, state: list) -> None:
        *_, shape, dtype, by_column, data = state
        self.values = dtype.read(data, shape, "F" if by_column else "C")


_STAND_INS: dict[tuple[str, str], Callable[..., object]] = {
    ("numpy", "dtype"): _Dtype,
    ("numpy", "ndarray"): _Array,
    ("numpy", "_reconstruct"): _Array,
    ("numpy", "scalar"): lambda dtype, data: dtype.read(data, []),
    ("numpy", "_frombuffer"): lambda data, dtype, shape, order: dtype.read(data, shape, order),
    ("_codecs", "encode"): lambda text, _encoding: text,
    ("collections", "OrderedDict"): lambda: {},
}
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_LITERAL = re.compile(r"(SHORT_)?(BIN)?(INT|LONG|FLOAT|STRING|UNICODE|BYTES|BYTEARRAY)\d?")


def load_plain(content: bytes) -> dict[str, np.ndarray]:
    """The arrays, numbers and texts of a pickled dictionary. Raises ValueError for anything else."""
    fields = _follow(content)
    if not isinstance(fields, dict):
        raise ValueError("it holds no dictionary of arrays")
    arrays, room = {}, 8 * len(content)  # a list that is named many times is stored once
    for key, value in fields.items():
        items = [value.values if isinstance(value, _Array) else value]
        for _ in range(MOST_AXES):
            if items and all(isinstance(item, list) for item in items):
                room -= sum(map(len, items))
                if room < 0:
                    raise ValueError("it unpacks to far more than its size")
                items = [inner for item in items for inner in item]
        if isinstance(value, _Array | np.ndarray):
            arrays[key] = items[0]
        elif all(isinstance(item, int | float) or _is_small(item) for item in items):
            with suppress(ValueError):  # its rows differ in length
                arrays[key] = np.asarray(value)
    return arrays


def _is_small(item: object) -> bool:
    """A joint's name, or one of NumPy's own numbers."""
    if isinstance(item, str | bytes):
        return len(item) <= LONGEST_TEXT
    return isinstance(item, np.ndarray) and item.nbytes <= 4 * LONGEST_TEXT


def _follow(content: bytes) -> object:
    """Tuples come back as lists, and dictionaries keep only the keys that are text: nothing deep is ever hashed."""
    stack: list[Any] = []
    marked: list[list[Any]] = []
    memo: dict[Any, Any] = {}
    for opcode, argument, _ in pickletools.genops(content):
        if pickletools.markobject in opcode.stack_before:
            taken, stack = stack, marked.pop()
        match opcode.name:
            case "PROTO" | "FRAME" | "STOP" | "READONLY_BUFFER":
                pass
            case "MARK":
                marked.append(stack)
                stack = []
            case "PUT" | "BINPUT" | "LONG_BINPUT" | "MEMOIZE":
                memo[len(memo) if argument is None else argument] = stack[-1]
            case "GET" | "BINGET" | "LONG_BINGET":
                stack.append(memo[argument])
            case "EMPTY_LIST" | "EMPTY_TUPLE" | "EMPTY_SET" | "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack.append([stack.pop() for _ in opcode.stack_before][::-1])
            case "LIST" | "TUPLE" | "FROZENSET":
                stack.append(taken)
            case "APPEND" | "APPENDS" | "ADDITEMS":
                added = [stack.pop()] if opcode.name == "APPEND" else taken
                stack[-1].extend(added)
            case "EMPTY_DICT" | "DICT":
                stack.append(_paired(taken if opcode.name == "DICT" else []))
            case "SETITEM" | "SETITEMS":
                added = [stack.pop(-2), stack.pop()] if opcode.name == "SETITEM" else taken
                stack[-1].update(_paired(added))
            case "GLOBAL":
                stack.append(_stand_in(*str(argument).split(" ")))
            case "STACK_GLOBAL":
                attribute = stack.pop()
                module = stack.pop()
                stack.append(_stand_in(module, attribute))
            case "REDUCE":
                arguments = stack.pop()
                stand_in = stack.pop()
                stack.append(stand_in(*arguments))
            case "BUILD":
                state = stack.pop()
                stack[-1].build(state)
            case name if name in _CONSTANTS or _LITERAL.fullmatch(name):
                stack.append(_CONSTANTS.get(name, argument))
            case _:
                raise ValueError("it holds objects")
    return stack.pop()


def _paired(items: list[Any]) -> dict[str, Any]:
    return {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}


def _stand_in(module: str, name: str) -> Callable[..., object]:
    stand_in = _STAND_INS.get((module.partition(".")[0], name.strip()))
    if not stand_in:
        raise ValueError(f"it asks to run {module}.{name}")
    return stand_in
