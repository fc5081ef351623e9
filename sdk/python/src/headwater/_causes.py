"""Which step a value came from. The agent's objects are never marked."""

import sys
import weakref
from collections.abc import Iterable
from enum import Enum
from itertools import islice
from traceback import walk_tb
from typing import NamedTuple

from opentelemetry.trace import SpanContext

from ._content import fields_of
from ._guard import warn_once
from ._token import Origin, from_token

_MAX_HELD = 10_000
_MAX_FIELDS_SEARCHED = 1000
# Python may share one object among equal values of these types, so their identity proves nothing.
_SCALARS = (str, int, float, bytes, type(None), Enum, type)


class Edge(NamedTuple):
    cause: SpanContext
    kind: str | None = "declared"
    relation: str | None = None


_weak: dict[int, tuple["weakref.ref[object]", Origin]] = {}
# Dicts, lists and tuples take no weak reference, and an address alone is soon reused. So they are held, until
# a sweep finds that nobody else has them.
_held: dict[int, tuple[object, Origin]] = {}
_sweep_at = 0


def set_origin(value: object, origin: Origin) -> None:
    if issubclass(type(value), _SCALARS) or (type(value) is tuple and not value):
        return
    key = id(value)
    if type(value).__weakrefoffset__:
        # `pop` is bound now, as the module may be gone when the last values die.
        forget = _weak.pop
        _weak[key] = weakref.ref(value, lambda _: forget(key, None)), origin
    elif issubclass(type(value), dict | list | tuple):
        _held[key] = value, origin
        if len(_held) > _sweep_at:
            sweep()


def sweep() -> None:
    global _sweep_at
    alone = _references((object(),))
    entries = list(_held.copy().items())
    excess = len(entries) - _MAX_HELD // 2 if len(entries) >= _MAX_HELD else 0
    for index, (key, entry) in enumerate(entries):
        if index < excess or _references(entry) <= alone:
            _held.pop(key, None)
    _sweep_at = min(2 * len(_held) + 4, _MAX_HELD)


def _references(entry: tuple[object, ...]) -> int:
    return sys.getrefcount(entry[0])


def origin_of(value: object) -> Origin | None:
    entry = _held.get(id(value)) or _weak.get(id(value))
    return entry[1] if entry else None


def resolve(cause: object) -> Origin | None:
    """The step that the agent named, in any of the ways that it can."""
    return origin_of(cause) or (_raiser_of(cause) if isinstance(cause, BaseException) else from_token(cause))


def _raiser_of(error: BaseException) -> Origin | None:
    """The innermost decorated call that it came through. Holding errors instead would keep their frames alive."""
    frames = [
        frame for frame, _ in walk_tb(error.__traceback__) if frame.f_globals.get("__name__") == "headwater._wrap"
    ]
    step = getattr(frames[-1].f_locals.get("recording"), "step", None) if frames else None
    return step.origin if step else None


def edges_to(causes: object, kind: str = "declared", relation: str | None = None) -> list[Edge]:
    if causes is None:
        return []
    # A step may have returned a list, and then the list itself is the cause.
    listed = causes if isinstance(causes, list | tuple) and not origin_of(causes) else [causes]
    return [Edge(span, kind, relation) for cause in listed if (span := _span_of(cause))]


def _span_of(cause: object) -> SpanContext | None:
    if origin := resolve(cause):
        return origin.span
    warn_once("cause", "left out a dependency that is not a step, a token or the very object that a step returned")
    return None


def edges_from_arguments(arguments: Iterable[object], run_id: str | None) -> list[Edge]:
    """To the steps of this run that returned one of the arguments, or a field of one."""
    edges = []
    for argument in arguments:
        if isinstance(argument, _SCALARS):
            continue
        for value in [argument] if origin_of(argument) else islice(_parts_of(argument), _MAX_FIELDS_SEARCHED):
            origin = origin_of(value)
            if origin and origin.run_id == run_id:
                edges.append(Edge(origin.span))
    return edges


def _parts_of(value: object) -> Iterable[object]:
    if isinstance(value, dict):
        return dict.values(value)
    return value if isinstance(value, list | tuple) else (item for _, item in fields_of(value))
