"""The content that Headwater reads, and so is worth hashing, and which parts of messages are only structure."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from .structure import LISTS, PATTERNS, has_form

# `data` is the user's through and through. `messages` may hold roles and calls. A `detail` has a schema.
# A `reference` is a name by which one step finds another, such as a scope.
Shape = Literal["data", "messages", "detail", "reference"]

# Stands for the message of a span's status.
ERROR = "error"

CONTENT = LISTS["content"]
_SHAPES: dict[str, Shape] = {key: shape for shape, keys in CONTENT["keys"].items() for key in keys}
_FLAT_LIST, _FLAT_PART = ("|".join(map(re.escape, CONTENT[which])) for which in ("flatLists", "flatParts"))
_FLAT_KEY = re.compile(rf"(?:{_FLAT_LIST})\.\d{{1,5}}(?:\.(?:\d{{1,5}}|{_FLAT_PART})){{0,9}}", re.ASCII)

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
def shape_of(key: str, kind: str = "other") -> Shape | None:
    """None for an attribute that Headwater does not read. `kind` is its step's."""
    if key == "headwater.name" and kind in CONTENT["referringKinds"]:
        return "reference"
    if key in _SHAPES or not _FLAT_KEY.fullmatch(key):
        return _SHAPES.get(key)
    return "data" if re.search(r"^retrieval|arguments(?:_json)?\Z", key) else "messages"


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
    if _LABEL_KEY.search(key) and _LABEL.fullmatch(value):
        return True
    names_call = _FLAT_CALL_KEY.search(key) or (in_call and _CALL_KEY.fullmatch(key))
    return bool(names_call) and (has_form(PATTERNS["id"], value) or has_form(PATTERNS["name"], value))


def is_payload(key: str, value: object) -> bool:
    """Whether a field of a call holds its arguments or its result, as they are, and not inside a part and a type."""
    match key, value:
        case "content", [{"toolCallId": _}, *_]:
            return False
        case "output", {"type": label}:
            return not is_structure("type", label, False)
    return key in _PAYLOAD_KEYS
