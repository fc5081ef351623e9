"""Turns what a model function takes and gives (text, or OpenAI, Anthropic or GenAI messages) into GenAI messages."""

from typing import TypedDict

from .._content import to_data, to_text

Json = dict[str, object]

_FINISH_REASONS = {"length": "length", "max_tokens": "length", "content_filter": "content_filter"}


class Usage(TypedDict, total=False):
    # Includes both cache counts.
    input_tokens: int | None
    output_tokens: int | None
    cache_read_tokens: int | None
    cache_write_tokens: int | None
    cost_usd: float | None


def read_request(given: object) -> Json:
    request = to_data(given)
    fields = _fields(request)
    messages = [_message(message, "user") for message in _list(fields.get("messages", request))]
    return {
        "gen_ai.system_instructions": [_part(part) for part in _list(fields.get("system"))] or None,
        "gen_ai.input.messages": None if request is None else messages,
        "gen_ai.tool.definitions": fields.get("tools"),
    }


def read_reply(given: object) -> list[Json]:
    reply = to_data(given)
    return [_choice(choice) for choice in _list(_fields(reply).get("choices", reply))]


def read_usage(given: object) -> Usage:
    usage = _fields(to_data(given))
    cache_read, cache_write = _count(usage, "cache_read_input_tokens"), _count(usage, "cache_creation_input_tokens")
    total = _count(usage, "input_tokens", "prompt_tokens")
    if total is not None and "input_tokens" in usage:
        # Anthropic leaves the cache out of its input count.
        total += (cache_read or 0) + (cache_write or 0)
    if cache_read is None:
        details = usage.get("prompt_tokens_details") or usage.get("input_tokens_details")
        cache_read = _count(_fields(details), "cached_tokens")
    return Usage(
        input_tokens=total,
        output_tokens=_count(usage, "output_tokens", "completion_tokens"),
        cache_read_tokens=cache_read,
        cache_write_tokens=cache_write,
    )


def _choice(choice: object) -> Json:
    fields = _fields(choice)
    message = _message(fields.get("message", choice), "assistant")
    calls_tool = any(_fields(part).get("type") == "tool_call" for part in _list(message["parts"]))
    stated = _FINISH_REASONS.get(str(fields.get("finish_reason", fields.get("stop_reason"))))
    return {**message, "finish_reason": stated or ("tool_call" if calls_tool else "stop")}


def _message(message: object, default_role: str) -> Json:
    if type(message) is dict and len(message) == 2 and type(message.get("content")) is str and message.get("role"):
        return {"role": message["role"], "parts": [{"type": "text", "content": message["content"]}]}
    fields = _fields(message)
    role, name, content = fields.get("role", default_role), fields.get("name"), fields.get("content")
    if isinstance(fields.get("parts"), list):
        return _given(role=role, name=name, parts=fields["parts"])
    if call_id := fields.get("tool_call_id"):
        return _given(role=role, parts=[_given(type="tool_call_response", id=call_id, response=content)])
    # A shape that we do not know is kept whole.
    if content is None and "tool_calls" not in fields:
        return _given(role=role, parts=[_text(message)])
    return _given(
        role=role, name=name, parts=[*map(_part, _list(content)), *map(_call, _list(fields.get("tool_calls")))]
    )


def _part(part: object) -> object:
    fields = _fields(part)
    match fields.get("type"):
        case "text":
            return _text(fields.get("text", fields.get("content")))
        case "tool_use":
            return _given(type="tool_call", id=fields.get("id"), name=fields.get("name"), arguments=fields.get("input"))
        case "tool_result":
            return _given(type="tool_call_response", id=fields.get("tool_use_id"), response=fields.get("content"))
        case None:
            return _text(part)
    return part


def _call(call: object) -> Json:
    asked = _fields(_fields(call).get("function", call))
    return _given(
        type="tool_call", id=_fields(call).get("id"), name=asked.get("name"), arguments=asked.get("arguments")
    )


def _text(value: object) -> Json:
    return {"type": "text", "content": to_text(value)}


def _given(**fields: object) -> Json:
    return _fields(fields)


def _fields(value: object) -> Json:
    """Clients' models hold None for each field that was not sent."""
    return {key: item for key, item in value.items() if item is not None} if isinstance(value, dict) else {}


def _list(value: object) -> list[object]:
    return [] if value is None else value if isinstance(value, list) else [value]


def _count(fields: Json, *names: str) -> int | None:
    return next((count for name in names if isinstance(count := fields.get(name), int)), None)
