"""A provider keeps 128 attributes of a span. In a long chat, those that it drops are the reply, its usage and kind."""

from collections.abc import Mapping
from weakref import WeakValueDictionary

from opentelemetry.sdk.trace import Span
from opentelemetry.util.types import AttributeValue

from .._guard import guard
from .._record import Attributes, Record

_MAX_KEPT = 10_000


class _Watcher:
    """Notes every attribute that is set from now on. The span itself keeps to its limit."""

    def __init__(self, span: Span) -> None:
        self.attributes: Attributes = dict(span.attributes or {})
        self.dropped = span.dropped_attributes
        self._set_one, self._set_many = span.set_attribute, span.set_attributes
        vars(span).update(set_attribute=self.set_attribute, set_attributes=self.set_attributes)

    def set_attribute(self, key: str, value: AttributeValue) -> None:
        self._set_one(key, value)
        guard("an attribute", self._note, {key: value})

    def set_attributes(self, attributes: Mapping[str, AttributeValue]) -> None:
        self._set_many(attributes)
        guard("an attribute", self._note, attributes)

    def _note(self, attributes: Mapping[str, object]) -> None:
        for key, value in attributes.items():
            if len(self.attributes) >= _MAX_KEPT and key not in self.attributes:
                self.dropped += 1
            elif isinstance(key, str) and value is not None:
                self.attributes[key] = tuple(value) if isinstance(value, list) else value


# Each span holds its own watcher, so one that never ends leaves nothing behind.
_watchers: "WeakValueDictionary[tuple[int, int], _Watcher]" = WeakValueDictionary()


def watch_overflow(span: Span) -> None:
    key = span.context.trace_id, span.context.span_id
    if key not in _watchers:
        _watchers[key] = _Watcher(span)


def restore_overflow(record: Record) -> None:
    watcher = _watchers.get((record.context.trace_id, record.context.span_id)) if record.dropped_attributes else None
    if watcher:
        record.attributes = watcher.attributes | record.attributes
        record.dropped_attributes = watcher.dropped
