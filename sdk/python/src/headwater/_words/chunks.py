"""What a generator yielded, put together."""

from collections.abc import Iterator

from .._wrap import Items


def joined(result: object) -> object:
    """Pieces of text are one text. Items of any other kind stay a list."""
    if isinstance(result, Items) and all(isinstance(item, str) for item in result):
        return "".join(map(str, result))
    return result


def streamed_reply(items: Items) -> object:
    """Text and OpenAI chat chunks are put together. Any other shape is kept whole, as one message."""
    choices = [choice for item in items for choice in _objects(item, "choices") if not choice.get("index")]
    deltas = [delta for choice in choices for delta in _objects(choice, "delta")]
    if not deltas:
        whole = joined(items)
        return whole if isinstance(whole, str) else {"chunks": whole}
    calls: dict[object, dict[str, object]] = {}
    for piece in (piece for delta in deltas for piece in _objects(delta, "tool_calls")):
        asked = next(_objects(piece, "function"), {})
        call = calls.setdefault(piece.get("index"), {"id": piece.get("id"), "name": asked.get("name"), "arguments": ""})
        call["arguments"] = f"{call['arguments']}{asked.get('arguments') or ''}"
    content = "".join(str(delta.get("content") or "") for delta in deltas)
    message = {"content": content or None, "tool_calls": [*calls.values()]}
    return {"message": message, "finish_reason": choices[-1].get("finish_reason")}


def streamed_usage(items: Items) -> object:
    """From the last chunk that tells of it."""
    return next((usage for item in reversed(items) for usage in _objects(item, "usage")), None)


def _objects(holder: object, key: str) -> Iterator[dict[str, object]]:
    held = holder.get(key) if isinstance(holder, dict) else None
    return (each for each in (held if isinstance(held, list) else [held]) if isinstance(each, dict))
