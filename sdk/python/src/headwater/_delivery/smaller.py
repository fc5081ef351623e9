"""A request that was refused may be taken in parts."""

import json
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

# Below this, a span's size is not why it was refused.
_LEAST_BYTES = 16 * 1024
# Shorter values are names and ids, which a span is no use without.
_LEAST_LENGTH = 256
_CUT = "headwater.cut"


def smaller(body: bytes) -> list[bytes]:
    """Its two halves, or its one span with the longest texts cut. Nothing, if it can be made no smaller."""
    scopes = [(each["resource"], scope) for each in json.loads(body)["resourceSpans"] for scope in each["scopeSpans"]]
    half = sum(len(scope["spans"]) for _, scope in scopes) // 2

    def part(keeps: Callable[[int], bool], change: Callable[[Any], object] = lambda span: span) -> bytes:
        places = count()
        kept = [
            {"resource": resource, "scopeSpans": [{**scope, "spans": spans}]}
            for resource, scope in scopes
            if (spans := [change(span) for span in scope["spans"] if keeps(next(places))])
        ]
        text = json.dumps({"resourceSpans": kept}, ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace")

    if half:
        return [part(lambda at: at < half), part(lambda at: at >= half)]
    length = len(body) // 2
    while len(body) >= _LEAST_BYTES and length >= _LEAST_LENGTH:
        cut = part(lambda _: True, partial(_shortened, length=length))
        if len(cut) < len(body) * 0.75:
            return [cut]
        length //= 2
    return []


def _shortened(span: dict[str, Any], length: int) -> object:
    notes = [each for each in span["attributes"] if each["key"] == _CUT]
    cuts = json.loads(notes[0]["value"]["stringValue"]) if notes else []

    def shorten(value: Any, key: str) -> Any:
        if isinstance(value, str) and len(value) > length:
            cuts.append({"key": key})
            return value[:length]
        if isinstance(value, list):
            return [shorten(item, key) for item in value if item not in notes]
        if isinstance(value, dict):
            # A text is known by its attribute's key, or else by the span's own field.
            return {name: shorten(item, value.get("key") or key or name) for name, item in value.items()}
        return value

    copy = shorten(span, "")
    copy["attributes"].append({"key": _CUT, "value": {"stringValue": json.dumps(cuts)}})
    return copy
