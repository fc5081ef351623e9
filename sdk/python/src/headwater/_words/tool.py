from collections.abc import Callable, Sequence
from typing import Literal

from .._call import Call
from .._causes import edges_from_arguments
from .._content import text_of
from .._guard import guard
from .._open_step import OpenStep, current_step
from .._recording import current_call
from .._spec import Spec, StepOptions, details
from .values import Resource, listed, resources


class CallOptions(StepOptions, total=False):
    # The id that the model gave the tool call.
    call_id: str


class ToolOptions(CallOptions, total=False):
    # The tool changes the world, and this is how far that can be undone. `none` says that it only reads.
    effect: Literal["reversible", "compensatable", "partial", "irreversible", "unknown", "none"]

    # Each of these is a value, or a function of the call's arguments.
    input: object
    target: str | Callable[..., str | None]
    subjects: Sequence[str] | Callable[..., Sequence[str] | None]
    scope: str | Callable[..., str | None]
    idempotency_key: str | Callable[..., str | None]
    sandbox: bool | Callable[..., bool | None]

    # Each of these is a value, or a function of the result and then the call's arguments.
    deduplicated: bool | Callable[..., bool | None]
    reads: Sequence[Resource] | Callable[..., Sequence[Resource] | None]
    writes: Sequence[Resource] | Callable[..., Sequence[Resource] | None]
    artifacts: Sequence[Resource] | Callable[..., Sequence[Resource] | None]


_PER_CALL = ("target", "subjects", "scope", "idempotency_key", "sandbox")
_PER_RESULT = ("deduplicated", "reads", "writes", "artifacts")


def tool(name: str, call: Call, options: ToolOptions) -> Spec:
    def on_result(step: OpenStep, result: object) -> None:
        learned = {key: call.read(option, result) for key, option in per_result.items() if callable(option)}
        step.set(_touched(learned), {"gen_ai.tool.call.result": result})

    call = call.of_block(options)
    parent = current_step()
    attributes: dict[str, object] = {
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": options.get("call_id") or current_call().get("call_id"),
    }
    effect = _effect(call, options) if options else {}
    per_result = {key: options.get(key) for key in _PER_RESULT if key in options}
    # What is fixed is known from the start, and so is on record even if the call never returns.
    attributes |= effect | _touched({key: option for key, option in per_result.items() if not callable(option)})
    edges = guard("a dependency", edges_from_arguments, call.values(), parent.origin.run_id if parent else None)
    return Spec(
        "tool",
        name,
        "execute_tool",
        attributes,
        {"gen_ai.tool.call.arguments": call.input(options)},
        edges or (),
        announce=effect.get("headwater.effect.reversibility") not in (None, "none"),
        on_result=on_result,
    )


def _effect(call: Call, options: ToolOptions) -> dict[str, object]:
    fields = {key: value for key in _PER_CALL if (value := call.read(options.get(key))) is not None}
    for key, value in fields.items():
        # An order's number makes a good key, and the wire wants text.
        fields[key] = listed(value) if key == "subjects" else value if key == "sandbox" else text_of(value)
    return details("effect", reversibility=options.get("effect") or ("unknown" if fields else None), **fields)


def _touched(values: dict[str, object]) -> dict[str, object]:
    if not values:
        return {}
    lists = {f"headwater.{key}": resources(values.get(key)) for key in ("reads", "writes", "artifacts")}
    return {**lists, **details("effect", deduplicated=values.get("deduplicated"))}
