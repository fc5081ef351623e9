import inspect
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.util.instrumentation import InstrumentationScope

from .._content import Copier, text_of
from .._guard import warn_once
from .._record import Attributes, Record
from .conceal import conceal
from .hasher import Hasher
from .json_text import unwrap_json
from .shapes import ERROR, shape_of
from .structure import (
    RUN_KEYS,
    structure_of_attributes,
    structure_of_error,
    structure_of_event_name,
    structure_of_name,
    structure_of_scope,
)

Mode = Literal["full", "hashed", "none"]


@dataclass(frozen=True)
class Place:
    """Where a piece of content stands: the kind and name of its step, and its attribute."""

    kind: str
    name: str
    field: str


Redact = Callable[[Any, Place], object]

# Stands for the name of a span or of a span event.
_NAME = "name"
_MAX_RESOURCES = 100


@dataclass
class _Step:
    kind: str
    name: str
    lost_payload: bool = False


class Capture:
    """Decides what of a record may leave the process, beyond its structure. Every record passes through it once."""

    def __init__(self, mode: Mode | None, hash_key: str | None, hook: Redact | None) -> None:
        self._mode = _mode_of(mode or os.environ.get("HEADWATER_CAPTURE") or "full")
        self._hasher = Hasher(str(hash_key or os.environ.get("HEADWATER_HASH_KEY") or ""))
        self._hook = hook
        self._thread = threading.local()
        # By the id of the original, which is held so that no other takes its id.
        self._resources: dict[int, tuple[Resource, Resource]] = {}

    def apply(self, record: Record) -> None:
        if self._mode == "full" and self._hook is None:
            return
        given = record.attributes
        step = _Step(str(given.get("headwater.kind", "other")), str(given.get("headwater.name", record.name)))
        record.attributes = passed = self._pass_all(given, step)
        if "headwater.memory.key" in given and "headwater.name" in given:
            # A memory is named after its key.
            passed.pop("headwater.name", None)
            if "headwater.memory.key" in passed:
                passed["headwater.name"] = passed["headwater.memory.key"]
        record.name = self._name_of(record.name, given, passed, step)
        record.events = [
            (self._pass_name(name, structure_of_event_name(name), step), time, self._pass_all(attributes, step, ()))
            for name, time, attributes in record.events
        ]
        record.links = [(context, self._pass_all(attributes, step, ())) for context, attributes in record.links]
        record.message = record.message and self._pass_error(record.message, step)
        record.resource = self._resource_of(record.resource)
        if record.scope:
            record.scope = _scope_of(record.scope.name, record.scope.version or "")
        mode = "none" if step.lost_payload else self._mode
        if mode != "full":
            passed["headwater.capture"] = mode

    def _pass_all(self, attributes: Mapping[str, object], step: _Step, naming: Sequence[str] = RUN_KEYS) -> Attributes:
        structure = structure_of_attributes(attributes, naming)
        passed: Attributes = {}
        for key, value in attributes.items():
            is_settled = value is None or value is structure.get(key) or key == "headwater.cut"
            kept = None if is_settled else self._pass(key, value, step)
            if (kept := structure.get(key) if kept is None else kept) is not None:
                passed[key] = kept
        return passed

    def _pass(self, field: str, value: object, step: _Step) -> object:
        shape = shape_of(field, step.kind)
        redacted = value if self._hook is None else self._redact(self._hook, value, Place(step.kind, step.name, field))
        if redacted is None and shape in ("data", "messages"):
            step.lost_payload = True
        if redacted is None or self._mode == "full":
            return redacted
        return shape and conceal(field, redacted, shape, self._mode, self._hasher)

    def _pass_name(self, name: str, structure: str, step: _Step) -> str:
        return name if name == structure else str(self._pass(_NAME, name, step) or structure)

    def _pass_error(self, message: str, step: _Step) -> str:
        passed, pause = self._pass(ERROR, message, step), structure_of_error(message)
        return str((passed if self._mode == "full" else pause or passed) or pause)

    def _name_of(self, name: str, given: Attributes, passed: Attributes, step: _Step) -> str:
        # The name of a span of ours repeats its step's.
        if "headwater.stream" in given and name == f"{given.get('gen_ai.operation.name', step.kind)} {step.name}":
            operation = passed.get("gen_ai.operation.name") or passed.get("headwater.kind", "span")
            return f"{operation} {passed.get('headwater.name', '')}".rstrip()
        return self._pass_name(name, structure_of_name(name, structure_of_attributes(given)), step)

    def _resource_of(self, given: Resource) -> Resource:
        known = self._resources.get(id(given))
        if not known:
            if len(self._resources) >= _MAX_RESOURCES:
                self._resources.clear()
            attributes: Any = self._pass_all(given.attributes, _Step("resource", ""), ["headwater.run.id"])
            known = self._resources[id(given)] = given, Resource(attributes)
        return known[1]

    def _redact(self, hook: Redact, value: object, place: Place) -> object:
        # A hook that calls a decorated function would never end.
        if getattr(self._thread, "redacting", False):
            return None
        self._thread.redacting = True
        try:
            is_text = isinstance(value, str)
            result = hook(unwrap_json(value) if is_text else Copier().read(value), place)
            if result is None:
                return None
            if not inspect.iscoroutine(result):
                return value if not is_text and result == Copier().read(value) else text_of(result)
            result.close()
        except Exception:
            # Its error may quote the content, so that stays out of the log too.
            pass
        finally:
            self._thread.redacting = False
        warn_once(
            "redact", f"the redact hook raised or gave a coroutine for {place.field}, so that content was left out"
        )
        return None


def _mode_of(asked: str) -> str:
    """A misspelt mode was meant to hide something."""
    if asked in ("full", "hashed", "none"):
        return asked
    warn_once("capture", "capture must be full, hashed or none. No content is captured")
    return "none"


@lru_cache(256)
def _scope_of(name: str, version: str) -> InstrumentationScope:
    return InstrumentationScope(*structure_of_scope(name, version))
