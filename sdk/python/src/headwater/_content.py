"""Any value as JSON of bounded size, in bounded time. What JSON cannot hold becomes a note in brackets."""

import dataclasses
import json
import math
from collections import deque
from collections.abc import AsyncIterable, Awaitable, Iterable, Iterator, Mapping, Set, ValuesView
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, AbstractContextManager, suppress
from datetime import date, time
from enum import Enum
from numbers import Integral, Number
from os import PathLike
from types import ModuleType
from uuid import UUID

MAX_CHARACTERS = 4 * 2**20
MAX_DEPTH = 64
# What a value counts for besides its text, so that many tiny ones are bounded too.
VALUE_COST = 8
MAX_EXACT_INTEGER = 2**53 - 1

_PLAIN = {str, int, float, bool, dict, list, tuple, type(None)}
_DEFERRED = (Awaitable, AsyncIterable, Iterator, Future)

to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def to_text(copy: object) -> str:
    """A string as it is; anything else as JSON."""
    return copy if isinstance(copy, str) else to_json(copy)


def text_of(value: object) -> str:
    return to_content(value)[0]


def to_content(value: object) -> tuple[str, bool]:
    """Its text, and whether a limit left part of it out."""
    try:
        if _is_small_json(value):
            return to_text(value), False
    except Exception:
        # A key is not text, or another thread is changing the value.
        pass
    copier = Copier()
    return to_text(copier.read(value)), copier.cut


def to_data(value: object) -> object:
    """Plain JSON data, which may be the value itself."""
    with suppress(Exception):
        if _is_small_json(value):
            return value
    return Copier().read(value)


def _is_small_json(value: object) -> bool:
    """Most values need no copy, and to look takes a fraction of the time."""
    room = MAX_CHARACTERS // 8
    level = [value]
    for _ in range(MAX_DEPTH):
        below: list[object] = []
        for item in level:
            if type(item) is str:
                room -= len(item)
            elif type(item) is dict or type(item) is list:
                room -= len(item) * VALUE_COST
                if room < 0:
                    return False
                if type(item) is dict:
                    room -= len("".join(item))
                    below += item.values()
                else:
                    below += item
            elif type(item) is int:
                if abs(item) > MAX_EXACT_INTEGER:
                    return False
            elif type(item) is float:
                # A whole or endless number is written in another way.
                if not item % 1 > 0:
                    return False
            elif item is not None and type(item) is not bool:
                return False
        if not below:
            return room >= 0
        level = below
    return False


def well_formed(text: str) -> str:
    """A lone surrogate has no UTF-8."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def is_deferred(value: object) -> bool:
    """A coroutine, future, stream or iterator. To look inside would start it or use it up."""
    return type(value) not in _PLAIN and issubclass(type(value), _DEFERRED)


class Copier:
    """Copies values into plain JSON data. All that one copier reads shares one limit."""

    def __init__(self) -> None:
        self.cut = False
        self.room = MAX_CHARACTERS
        self._ancestors: set[int] = set()

    def read(self, value: object) -> object:
        self.room -= VALUE_COST
        try:
            if type(value) is str:
                return self._text(value)
            if value is None or value is True or value is False:
                return value
            if type(value) is int:
                return value if abs(value) <= MAX_EXACT_INTEGER else self._text(str(value))
            if type(value) is float:
                return _number(value)
            if id(value) in self._ancestors:
                return "[circular]"
            if len(self._ancestors) >= MAX_DEPTH:
                return self.leave_out()
            self._ancestors.add(id(value))
            try:
                if type(value) is dict:
                    return self._fields(value.items())
                return self._items(value) if type(value) is list else self._other(value)
            finally:
                self._ancestors.remove(id(value))
        except Exception:
            return "[unreadable]"

    def leave_out(self) -> str:
        self.cut = True
        return "[cut]"

    def _other(self, value: object) -> object:
        if isinstance(value, str):
            return self._text(str.__str__(value))
        if isinstance(value, float):
            return _number(float(value))
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return self._fields(zip(value._fields, value, strict=False))
        if isinstance(value, list | tuple | deque | range | Set | ValuesView):
            return self._items(value)
        if isinstance(value, Mapping):
            return self._fields(value.items())
        if isinstance(value, bytes | bytearray | memoryview):
            return f"[{memoryview(value).nbytes} bytes]"
        if isinstance(value, Enum):
            return self.read(value.value)
        if isinstance(value, Integral):
            return self.read(int(value))
        if isinstance(value, date | time):
            return value.isoformat()
        if isinstance(value, Number | UUID | PathLike):
            return self._text(str(value))
        if isinstance(value, BaseException):
            return self._fields([("name", type(value).__name__), ("message", str(value)), *fields_of(value)])
        if is_deferred(value):
            return "[not yet available]"
        # Clients, connections and files are machinery, and often hold credentials.
        if isinstance(value, type | ModuleType | AbstractContextManager | AbstractAsyncContextManager):
            return f"[{type(value).__name__}]"
        if fields := fields_of(value):
            return self._fields(fields)
        # Never `repr`: that of a lazy query runs the query.
        return f"[{type(value).__name__}]" if type(value).__str__ is object.__str__ else self._text(str(value))

    def _items(self, items: Iterable[object]) -> list[object]:
        copy: list[object] = []
        for item in items:
            if self.room <= 0:
                return [*copy, self.leave_out()]
            copy.append(self.read(item))
        return copy

    def _fields(self, fields: Iterable[tuple[object, object]]) -> dict[str, object]:
        copy: dict[str, object] = {}
        for key, value in fields:
            if self.room <= 0:
                return {**copy, "…": self.leave_out()}
            name = self._text(key) if type(key) is str else to_text(self.read(key))
            copy[name] = self.read(value)
        return copy

    def _text(self, text: str) -> str:
        room = self.room
        self.room = room - len(text)
        return text if self.room >= 0 or not text else text[: max(room, 0)] + self.leave_out()


def _number(number: float) -> object:
    """As JavaScript writes it, so that both SDKs give one text for one value."""
    if not math.isfinite(number):
        return json.dumps(number)
    return int(number) if number.is_integer() and abs(number) <= MAX_EXACT_INTEGER else number


def fields_of(value: object) -> list[tuple[str, object]]:
    """An object's public data. No property runs, and a field marked `repr=False` stays private."""
    kind = type(value)
    if dataclasses.is_dataclass(kind):
        fields = [(field.name, getattr(value, field.name, None)) for field in dataclasses.fields(kind) if field.repr]
    elif (declared := getattr(kind, "__pydantic_fields__", None)) is not None:
        stored = {**vars(value), **(getattr(value, "__pydantic_extra__", None) or {})}
        hidden = {name for name, field in declared.items() if field.exclude or not field.repr}
        fields = [(name, item) for name, item in stored.items() if name not in hidden]
    else:
        slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
        fields = [(name, getattr(value, name)) for name in slots if name[0] != "_" and hasattr(value, name)]
        fields += getattr(value, "__dict__", {}).items()
    return [(name, item) for name, item in fields if not name.startswith("_")]
