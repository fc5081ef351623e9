"""A token is `hw1.` and then, in base64url: trace id, span id, intent version, plan version, run id."""

import base64
import struct
from typing import NamedTuple

from opentelemetry.trace import SpanContext

_PREFIX = "hw1."
_HEAD = struct.Struct(">16sQBB")
_MAX_VERSION = 255


class Origin(NamedTuple):
    """All that is kept of a finished step."""

    span: SpanContext
    run_id: str | None
    # The run's latest `intent` and `plan`, shared by its steps.
    versions: dict[str, int]


def to_token(origin: Origin) -> str:
    versions = (min(origin.versions[kind], _MAX_VERSION) for kind in ("intent", "plan"))
    head = _HEAD.pack(origin.span.trace_id.to_bytes(16, "big"), origin.span.span_id, *versions)
    return _PREFIX + base64.urlsafe_b64encode(head + (origin.run_id or "").encode()).decode().rstrip("=")


def from_token(token: object) -> Origin | None:
    if not isinstance(token, str) or not token.startswith(_PREFIX):
        return None
    try:
        data = base64.urlsafe_b64decode(token.removeprefix(_PREFIX) + "==")
        trace_id, span_id, intent, plan = _HEAD.unpack_from(data)
        span = SpanContext(int.from_bytes(trace_id, "big"), span_id, is_remote=True)
        origin = Origin(span, data[_HEAD.size :].decode() or None, {"intent": intent, "plan": plan})
    except (ValueError, struct.error):
        return None
    # The decoder passes over what it cannot read, so only a token that comes out the same again is sound.
    return origin if span.is_valid and to_token(origin) == token else None
