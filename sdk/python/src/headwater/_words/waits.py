"""The steps in which the agent stands still."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from .._call import Call
from .._open_step import OpenStep
from .._spec import Spec, StepOptions, details
from .values import field, is_named, listed

Awaited = Literal["event", "time", "human"]


class ApprovalOptions(StepOptions, total=False):
    # The tools, scopes or reserved decisions that it would permit. By default, its name.
    scopes: Sequence[str]
    # Who is asked.
    by: str
    # What they are shown. By default, the function's arguments.
    input: object


def wait(name: str, awaited: Awaited, until: datetime | None) -> Spec:
    return Spec(
        "wait",
        name,
        attributes=details("wait", for_=awaited, until=until),
        announce=True,
        on_result=lambda step, result: step.set(content={"headwater.output": result}),
    )


def suspension(name: str, awaited: Awaited, until: datetime | None) -> Spec:
    return Spec("wait", name, attributes={**details("wait", for_=awaited, until=until), "headwater.status": "waiting"})


def approval(name: str, call: Call, options: ApprovalOptions) -> Spec:
    return Spec(
        "approval",
        name,
        attributes=details("approval", scopes=listed(options.get("scopes")), by=options.get("by")),
        content={"headwater.input": call.input(options)},
        announce=True,
        on_result=_on_answer,
        on_error=_on_error,
    )


def _on_answer(step: OpenStep, answer: object) -> None:
    told = {name: field(answer, name) for name in ("by", "attention_seconds")}
    step.set(details("approval", decision=_decision_of(answer), **told), {"headwater.output": answer})


def _on_error(step: OpenStep, error: BaseException) -> None:
    if is_named(error, "TimeoutError"):
        step.set(details("approval", decision="timeout"))


def _decision_of(answer: object) -> str | None:
    """An answer of any other shape decides nothing: the text "no" must not pass for a yes."""
    if answer is None:
        return "timeout"
    approved = answer if isinstance(answer, bool) else field(answer, "approved")
    return "approved" if approved is True else "rejected" if approved is False else None
