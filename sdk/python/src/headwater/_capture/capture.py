import inspect
import os
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from .._content import Copier, text_of
from .._guard import warn_once
from .._record import Attributes, Record
from .conceal import conceal
from .hasher import Hasher
from .json_text import unwrap_json
from .shapes import ERROR, shape_of

Mode = Literal["full", "hashed", "none"]


@dataclass(frozen=True)
class Place:
    """Where a piece of content stands: the kind and name of its step, and its attribute."""

    kind: str
    name: str
    field: str


Redact = Callable[[Any, Place], object]


class Capture:
    """Decides what of a record's content may leave the process. Every record passes through it once."""

    def __init__(self, mode: Mode | None, hash_key: str | None, hook: Redact | None) -> None:
        self._mode = _mode_of(mode or os.environ.get("HEADWATER_CAPTURE") or "full")
        self._hasher = None
        if self._mode == "hashed":
            self._hasher = Hasher(str(hash_key or os.environ.get("HEADWATER_HASH_KEY") or _own_key()))
        self._hook = hook
        self._thread = threading.local()

    def apply(self, record: Record) -> None:
        if self._mode == "full" and self._hook is None:
            return
        kind = str(record.attributes.get("headwater.kind", "other"))
        name = str(record.attributes.get("headwater.name", record.name))
        is_memory = "headwater.memory.key" in record.attributes and "headwater.name" in record.attributes
        mode = self._mode

        def passed(field: str, value: object) -> object:
            nonlocal mode
            shape = shape_of(field)
            if not shape or value is None:
                return value
            redacted = self._redact(value, Place(kind, name, field))
            if redacted is None and shape != "detail":
                mode = "none"
            return (
                redacted if redacted is None or self._mode == "full" else conceal(field, redacted, shape, self._hasher)
            )

        def all_passed(attributes: Attributes) -> Attributes:
            return {key: kept for key, value in attributes.items() if (kept := passed(key, value)) is not None}

        record.attributes = all_passed(record.attributes)
        record.events = [(event, time, all_passed(attributes)) for event, time, attributes in record.events]
        record.links = [(context, all_passed(attributes)) for context, attributes in record.links]
        message = passed(ERROR, record.message)
        record.message = None if message is None else str(message)
        if mode != "full":
            record.attributes["headwater.capture"] = mode
        if is_memory:
            # A memory is named after its key.
            record.attributes["headwater.name"] = key = record.attributes.get("headwater.memory.key", kind)
            record.name = f"{kind} {key}"

    def _redact(self, value: object, place: Place) -> object:
        if self._hook is None:
            return value
        # A hook that calls a decorated function would never end.
        if getattr(self._thread, "redacting", False):
            return None
        self._thread.redacting = True
        try:
            is_text = isinstance(value, str)
            result = self._hook(unwrap_json(value) if is_text else Copier().read(value), place)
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


def _own_key() -> str:
    warn_once(
        "hash key", "hashed capture has no hash_key or HEADWATER_HASH_KEY, so values match only within this process"
    )
    return secrets.token_hex()
