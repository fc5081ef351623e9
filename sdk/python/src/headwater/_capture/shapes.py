"""Which attributes hold content, and which parts of that content are only structure."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from .content_keys import CONTENT_KEYS

# `data` is the user's through and through. `messages` may hold roles and calls. A `detail` has a schema.
Shape = Literal["data", "messages", "detail"]

_PRIVATE_DETAILS = {
    "loop": ["owner", "exit"],
    "effect": ["target", "subjects", "idempotency_key"],
    "validation": ["checked"],
    "memory": ["key", "source", "scope"],
    "intent": ["contract", "reason", "approved_by"],
    "plan": ["steps", "reason", "approved_by"],
    "lease": ["by"],
    "approval": ["by"],
    "world": ["source"],
    "resume": ["reobserved", "revalidated"],
    "handoff": ["to"],
    "progress": ["checklist"],
}
_DETAIL_KEYS = {
    *(f"headwater.{group}.{field}" for group, fields in _PRIVATE_DETAILS.items() for field in fields),
    *(f"headwater.{name}" for name in ("reads", "writes", "artifacts", "task", "goal")),
}

# Stands for the message of a span's status.
ERROR = "error"
_DATA_KEYS = {
    *("headwater.input", "headwater.output", "headwater.state.before", "headwater.state.after"),
    *("gen_ai.tool.call.arguments", "gen_ai.tool.call.result"),
    *(ERROR, "error.message", "exception.message", "exception.stacktrace", "metadata"),
    *("url.full", "url.path", "url.query", "http.url", "http.target", "db.statement", "db.query.text"),
}

# The fields of a contract or a checklist that are compared with names and numbers which stay in the clear.
CLEAR_DETAILS = {"authority", "name", "tool", "argument", "above", "below", "totalAbove", "done", "weight"}

_ROLE = "system|developer|user|human|assistant|model|ai|tool|function"
_CALL = (
    "(?:server_|mcp_|custom_)?tool[-_](?:call|use|result|error|response)(?:_response)?|function(?:_call(?:_output)?)?"
)
_PART = "text|json|error-text|error-json|reasoning|thinking|blob|message|response"
_FINISH = "stop|length|content_filter|tool_calls?|end_turn|max_tokens"
_LABEL_KEY = re.compile(r"(?:^|\.)(?:role|type|object|finish_reason|event\.name)\Z")
_LABEL = re.compile(rf"{_ROLE}|{_CALL}|{_PART}|{_FINISH}|gen_ai\.(?:choice|(?:{_ROLE})\.message)")
_FLAT_CALL_KEY = re.compile(
    r"\.(?:tool_call_id|(?:tool_call|tool_call\.function|tool_calls\.\d+)\.(?:id|name)|function_call[._]name)\Z"
)
_CALL_TYPE = re.compile(f"{_CALL}|tool")
_CALL_HOLDER = re.compile("tool_calls|function|function_?(?:call|response)|toolUse|toolResult", re.IGNORECASE)
_CALL_KEY = re.compile(r"id|name|call_id|tool_?(?:call|use)_?id|toolName|tool\.name", re.IGNORECASE)
_PAYLOAD_KEYS = {"arguments", "args", "tool.args", "input", "response", "result", "output", "content"}


@lru_cache(4096)
def shape_of(key: str) -> Shape | None:
    """None for an attribute that holds no content."""
    if key in _DETAIL_KEYS:
        return "detail"
    if key in _DATA_KEYS:
        return "data"
    if CONTENT_KEYS.isdisjoint(accumulate(key.split("."), "{}.{}".format)):
        return None
    return "data" if re.search(r"^ai\.toolCall\.|arg(?:ument)?s(?:_json)?\Z", key) else "messages"


def is_call(fields: Mapping[str, object], under: str) -> bool:
    """Whether an object among messages is a tool call, its result or its definition. `under` is its key."""
    says = any(
        isinstance(label, str) and _CALL_TYPE.fullmatch(label) for label in (fields.get("type"), fields.get("role"))
    )
    return says or bool(_CALL_HOLDER.fullmatch(under)) or "toolCallId" in fields or "tool_call_id" in fields


def is_structure(key: str, value: object, in_call: bool) -> bool:
    """Whether a field among messages, or a flattened attribute, only says who spoke or which call is meant."""
    # LangChain names a message's class by its import path.
    if key == "id" and isinstance(value, list):
        return bool(re.fullmatch(r"langchain\w*,(?:schema,)?messages,\w+", ",".join(map(str, value)), re.ASCII))
    if key == "lc":
        return value == 1
    if not isinstance(value, str):
        return False
    is_label = _LABEL_KEY.search(key) and _LABEL.fullmatch(value)
    return bool(is_label or _FLAT_CALL_KEY.search(key) or (in_call and _CALL_KEY.fullmatch(key)))


def is_payload(key: str, value: object) -> bool:
    """Whether a field of a call holds its arguments or its result, as they are, and not inside a part and a type."""
    match key, value:
        case "content", [{"toolCallId": _}, *_]:
            return False
        case "output", {"type": label}:
            return not is_structure("type", label, False)
    return key in _PAYLOAD_KEYS
