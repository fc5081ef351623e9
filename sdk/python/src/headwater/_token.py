"""A token is `hw2.` and then, in base64url: trace id, span id, intent version, plan version, run id, checksum.

One that opens with `hw1.` has no checksum. Agents have stored such tokens, so they are still read.
"""

import base64
import hashlib
import struct
from typing import NamedTuple

from opentelemetry.trace import SpanContext

_PREFIX = "hw2."
_CHECKSUM_BYTES = {"hw1.": 0, _PREFIX: 4}
_HEAD = struct.Struct(">16sQBB")
_MAX_VERSION = 255


class Origin(NamedTuple):
    """All that is kept of a finished step."""

    span: SpanContext
    run_id: str | None
    # The run's latest `intent` and `plan`, shared by its steps.
    versions: dict[str, int]


def to_token(origin: Origin, prefix: str = _PREFIX) -> str:
    versions = (min(origin.versions[kind], _MAX_VERSION) for kind in ("intent", "plan"))
    head = _HEAD.pack(origin.span.trace_id.to_bytes(16, "big"), origin.span.span_id, *versions)
    data = head + (origin.run_id or "").encode()
    checksum = hashlib.sha256(data).digest()[: _CHECKSUM_BYTES[prefix]]
    return prefix + base64.urlsafe_b64encode(data + checksum).decode().rstrip("=")


def from_token(token: object) -> Origin | None:
    if not isinstance(token, str) or (prefix := token[: len(_PREFIX)]) not in _CHECKSUM_BYTES:
        return None
    try:
        data = base64.urlsafe_b64decode(token.removeprefix(prefix) + "==")
        data = data[: len(data) - _CHECKSUM_BYTES[prefix]]
        trace_id, span_id, intent, plan = _HEAD.unpack_from(data)
        span = SpanContext(int.from_bytes(trace_id, "big"), span_id, is_remote=True)
        origin = Origin(span, data[_HEAD.size :].decode() or None, {"intent": intent, "plan": plan})
    except (ValueError, struct.error):
        return None
    # The decoder passes over what it cannot read, so only a token that comes out the same again is sound.
    return origin if span.is_valid and to_token(origin, prefix) == token else None
