"""Spans as OTLP/JSON. OpenTelemetry's own Python encoder writes only protobuf."""

import base64
import json
import math
from collections.abc import Iterable, Mapping, Sequence

from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.trace import SpanContext

Json = dict[str, object]


def encode(spans: Iterable[ReadableSpan]) -> bytes:
    resources: dict[int, tuple[Json, dict[tuple[str, str | None], list[Json]]]] = {}
    for span in spans:
        if id(span.resource) not in resources:
            resources[id(span.resource)] = {"attributes": _attributes(span.resource.attributes)}, {}
        scope = span.instrumentation_scope
        key = (scope.name, scope.version) if scope else ("", None)
        resources[id(span.resource)][1].setdefault(key, []).append(_span(span))
    request = [
        {
            "resource": resource,
            "scopeSpans": [
                {"scope": {"name": name, "version": version or ""}, "spans": encoded}
                for (name, version), encoded in scopes.items()
            ],
        }
        for resource, scopes in resources.values()
    ]
    # A lone surrogate has no UTF-8, and this writes it as the JSON escape.
    text = json.dumps({"resourceSpans": request}, ensure_ascii=False, separators=(",", ":"), default=str)
    return text.encode(errors="backslashreplace")


def _span(span: ReadableSpan) -> Json:
    return {
        **_ids(span.context),
        "parentSpanId": f"{span.parent.span_id:016x}" if span.parent else "",
        "name": span.name,
        "kind": span.kind.value + 1,
        "startTimeUnixNano": str(span.start_time),
        "endTimeUnixNano": str(span.end_time),
        "attributes": _attributes(span.attributes),
        "droppedAttributesCount": span.dropped_attributes,
        "events": [
            {"name": event.name, "timeUnixNano": str(event.timestamp), "attributes": _attributes(event.attributes)}
            for event in span.events
        ],
        "droppedEventsCount": span.dropped_events,
        "links": [{**_ids(link.context), "attributes": _attributes(link.attributes)} for link in span.links],
        "droppedLinksCount": span.dropped_links,
        "status": {"code": span.status.status_code.value, "message": span.status.description or ""},
    }


def _ids(context: SpanContext) -> Json:
    return {"traceId": f"{context.trace_id:032x}", "spanId": f"{context.span_id:016x}"}


def _attributes(attributes: Mapping[str, object] | None) -> list[Json]:
    return [{"key": key, "value": _value(value)} for key, value in (attributes or {}).items()]


def _value(value: object) -> Json:
    if isinstance(value, str):
        return {"stringValue": value}
    if isinstance(value, bool):
        return {"boolValue": value}
    if isinstance(value, int):
        return {"intValue" if -(2**63) <= value < 2**63 else "stringValue": str(int(value))}
    if isinstance(value, float):
        return {"doubleValue": value if math.isfinite(value) else json.dumps(value)}
    if isinstance(value, bytes):
        return {"bytesValue": base64.b64encode(value).decode()}
    if isinstance(value, Mapping):
        return {"kvlistValue": {"values": _attributes(value)}}
    if isinstance(value, Sequence):
        return {"arrayValue": {"values": [_value(item) for item in value]}}
    return {}
