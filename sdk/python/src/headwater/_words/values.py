"""Options as the wire wants them. One that cannot be read costs its own field, and not the step."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from typing_extensions import NotRequired

from .._content import fields_of
from .._guard import guard


class VersionedResource(TypedDict):
    id: str
    version: NotRequired[str | int]


Resource = str | VersionedResource
# By unit, such as {"usd": 5, "steps": 40}.
Amounts = Mapping[str, float]


def resources(given: object) -> list[dict[str, str]] | None:
    return None if given is None else guard("a resource", lambda: [_resource(each) for each in listed(given) or ()])


def _resource(given: object) -> dict[str, str]:
    name, version = (given, None) if isinstance(given, str) else (field(given, "id"), field(given, "version"))
    if not isinstance(name, str):
        raise TypeError("its id is not text")
    return {"id": name} if version is None else {"id": name, "version": str(version)}


def listed(given: object) -> list[object] | None:
    """A text is a sequence to a type checker, so one may come where several are meant."""
    if given is None:
        return None
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | Mapping) else [given]


def field(value: object, name: str) -> object:
    """Of a mapping, a named tuple or an object alike."""
    return guard("a field of a value", _field, value, name)


def _field(value: object, name: str) -> object:
    if isinstance(value, Mapping):
        return value.get(name)
    return getattr(value, name, None) if isinstance(value, tuple) else dict(fields_of(value)).get(name)


def is_named(error: BaseException, name: str) -> bool:
    """By name, as several modules have a `TimeoutError` of their own."""
    return any(kind.__name__ == name for kind in type(error).__mro__)
