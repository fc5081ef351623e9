"""Spans as OTLP/JSON. OpenTelemetry's own Python encoder writes only protobuf."""

import base64
import json
import math
from collections.abc import Iterable, Mapping, Sequence

from opentelemetry.trace import SpanContext

from .._record import Record

Json = dict[str, object]


def encode(records: Iterable[Record]) -> bytes:
    resources: dict[int, tuple[Json, dict[tuple[str, str | None], list[Json]]]] = {}
    for record in records:
        if id(record.resource) not in resources:
            resources[id(record.resource)] = {"attributes": _attributes(record.resource.attributes)}, {}
        scope = record.scope
        key = (scope.name, scope.version) if scope else ("", None)
        resources[id(record.resource)][1].setdefault(key, []).append(_span(record))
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


def _span(record: Record) -> Json:
    return {
        **_ids(record.context),
        "parentSpanId": f"{record.parent.span_id:016x}" if record.parent else "",
        "name": record.name,
        "kind": record.kind + 1,
        "startTimeUnixNano": str(record.start),
        "endTimeUnixNano": str(record.end),
        "attributes": _attributes(record.attributes),
        "droppedAttributesCount": record.dropped_attributes,
        "events": [
            {"name": name, "timeUnixNano": str(time), "attributes": _attributes(attributes)}
            for name, time, attributes in record.events
        ],
        "droppedEventsCount": record.dropped_events,
        "links": [{**_ids(context), "attributes": _attributes(attributes)} for context, attributes in record.links],
        "droppedLinksCount": record.dropped_links,
        "status": {"code": record.status, "message": record.message or ""},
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
