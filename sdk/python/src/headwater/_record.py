from dataclasses import dataclass

from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext

Attributes = dict[str, object]


@dataclass(slots=True)
class Record:
    """Our own copy of a span, as the application's exporters may hold the span itself."""

    resource: Resource
    scope: InstrumentationScope | None
    context: SpanContext
    parent: SpanContext | None
    name: str
    kind: int
    start: int | None
    end: int | None
    attributes: Attributes
    # Each with its name and time.
    events: list[tuple[str, int, Attributes]]
    links: list[tuple[SpanContext, Attributes]]
    status: int
    message: str | None
    dropped_attributes: int
    dropped_events: int
    dropped_links: int


def to_record(span: ReadableSpan) -> Record:
    attributes = span.attributes
    return Record(
        span.resource,
        span.instrumentation_scope,
        span.context,
        span.parent,
        span.name,
        span.kind.value,
        span.start_time,
        span.end_time,
        # The mapping's own `copy` is many times faster than reading it key by key.
        attributes.copy() if attributes is not None and hasattr(attributes, "copy") else dict(attributes or {}),
        [(event.name, event.timestamp, dict(event.attributes or {})) for event in span.events],
        [(link.context, dict(link.attributes or {})) for link in span.links],
        span.status.status_code.value,
        span.status.description,
        span.dropped_attributes,
        span.dropped_events,
        span.dropped_links,
    )
