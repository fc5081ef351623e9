from collections.abc import Callable
from typing import Any

from .._call import Call
from .._guard import guard
from .._open_step import OpenStep
from .._spec import Spec, StepOptions
from .._wrap import Items
from .chunks import streamed_reply, streamed_usage
from .messages import Usage, read_reply, read_request, read_usage
from .values import field


class ModelOptions(StepOptions, total=False):
    # Such as `openai` or `anthropic`.
    provider: str
    # The prompt, the messages or {"messages": ..., "system": ...}, or a function of the call's arguments that gives it.
    input: object
    # Picks the reply from the result: a text, a message or a chat completion.
    output: Callable[[Any], object]
    # By default, read from the result's `usage`.
    usage: Callable[[Any], Usage | None]


_USAGE_ATTRIBUTES = {
    "input_tokens": "gen_ai.usage.input_tokens",
    "output_tokens": "gen_ai.usage.output_tokens",
    "cache_read_tokens": "gen_ai.usage.cache_read.input_tokens",
    "cache_write_tokens": "gen_ai.usage.cache_creation.input_tokens",
    "cost_usd": "headwater.cost_usd",
}


def model(name: str, call: Call, options: ModelOptions) -> Spec:
    def on_result(step: OpenStep, result: object) -> None:
        reply = guard("a model's output", lambda: read_reply((options.get("output") or _reply_of)(result)))
        used = guard("a model's usage", options.get("usage") or _usage_of, result) or {}
        counts = {attribute: used.get(key) for key, attribute in _USAGE_ATTRIBUTES.items()}
        step.set(counts, {"gen_ai.output.messages": reply})

    attributes = {"gen_ai.request.model": name, "gen_ai.provider.name": options.get("provider")}
    content = guard("a model's input", lambda: read_request(_request(call, options)))
    return Spec("model", name, "chat", attributes, content, on_result=on_result)


def _reply_of(result: object) -> object:
    return streamed_reply(result) if isinstance(result, Items) else result


def _usage_of(result: object) -> Usage:
    return read_usage(streamed_usage(result) if isinstance(result, Items) else field(result, "usage"))


def _request(call: Call, options: ModelOptions) -> object:
    arguments = call.input(options)
    if "input" in options or not isinstance(arguments, dict):
        return arguments
    if "messages" in arguments:
        return {key: arguments.get(key) for key in ("messages", "system", "tools")}
    named = (arguments[key] for key in ("input", "prompt") if key in arguments)
    return next(named, None) or next(iter(call.values()), None)
