"""A token names a run and one of its steps, in a form that both SDKs read."""

import base64
import re
import struct
from typing import NamedTuple

_PREFIX = "hw1."
_HEAD = struct.Struct(">16sQBB")
_MAX_VERSION = 255


class Token(NamedTuple):
    trace_id: int
    span_id: int
    intent_version: int
    plan_version: int
    run_id: str


def write_token(token: Token) -> str:
    versions = min(token.intent_version, _MAX_VERSION), min(token.plan_version, _MAX_VERSION)
    data = _HEAD.pack(token.trace_id.to_bytes(16, "big"), token.span_id, *versions) + token.run_id.encode()
    return _PREFIX + base64.urlsafe_b64encode(data).decode().rstrip("=")


def read_token(text: object) -> Token | None:
    if not isinstance(text, str) or not re.fullmatch(r"hw1\.[\w-]+", text, re.ASCII):
        return None
    try:
        data = base64.urlsafe_b64decode(text.removeprefix(_PREFIX) + "==")
        trace_id, span_id, intent, plan = _HEAD.unpack_from(data)
        token = Token(int.from_bytes(trace_id, "big"), span_id, intent, plan, data[_HEAD.size :].decode())
    except (ValueError, struct.error):
        return None
    return token if token.trace_id and token.span_id else None
