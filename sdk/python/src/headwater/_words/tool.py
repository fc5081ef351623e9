from collections.abc import Callable, Sequence
from typing import Literal

from .._call import Call
from .._causes import edges_from_arguments
from .._guard import guard
from .._open_step import OpenStep, current_step
from .._recording import current_call
from .._spec import Spec, details
from .labels import StepOptions


class ToolOptions(StepOptions, total=False):
    effect: Literal["reversible", "compensatable", "partial", "irreversible", "unknown", "none"]
    target: str | Callable[..., str | None]
    subjects: Sequence[str] | Callable[..., Sequence[str] | None]
    idempotency_key: str | Callable[..., str | None]
    sandbox: bool | Callable[..., bool | None]
    input: object
    call_id: str


_EFFECT_FIELDS = ("target", "subjects", "idempotency_key", "sandbox")


def tool(name: str, call: Call, options: ToolOptions) -> Spec:
    given = options.get("input")
    if call.signature is None and given is not None:
        call = Call(None, (given,))
    effect = {field: call.read(options.get(field)) for field in _EFFECT_FIELDS if field in options}
    reversibility = options.get("effect") or ("unknown" if any(v is not None for v in effect.values()) else None)
    outer, parent = current_call(), current_step()
    attributes = {
        "gen_ai.tool.name": name,
        "gen_ai.tool.call.id": options.get("call_id") or (outer and outer.call_id),
        **(details("effect", reversibility=reversibility, **effect) if reversibility else {}),
    }
    return Spec(
        "tool",
        name,
        "execute_tool",
        attributes,
        {"gen_ai.tool.call.arguments": call.read(given) if "input" in options else call.arguments()},
        guard("a dependency", edges_from_arguments, call.values(), parent.origin.run_id if parent else None) or (),
        announce=reversibility not in (None, "none"),
        on_result=_on_result,
    )


def _on_result(step: OpenStep, result: object) -> None:
    step.set(content={"gen_ai.tool.call.result": result})
