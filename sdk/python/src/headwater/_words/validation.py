from collections.abc import Callable, Sequence
from typing import Any, Literal

from .._call import Call
from .._causes import edges_to
from .._guard import guard
from .._open_step import OpenStep
from .._spec import Spec, StepOptions, details
from .values import Resource, field, is_named, resources

Verdict = Literal["pass", "fail", "inconclusive"]


class ValidationOptions(StepOptions, total=False):
    # The steps whose work it checks.
    verifies: object
    # The values that it checks. By default, the function's arguments.
    input: object
    # What it looked at, at the versions that it saw.
    checked: Sequence[Resource]
    # Reads the verdict from a result of another shape.
    verdict: Callable[[Any], Verdict]


def validation(name: str, call: Call, options: ValidationOptions) -> Spec:
    def on_result(step: OpenStep, result: object) -> None:
        verdict = guard("a verdict", options.get("verdict") or _verdict_of, result) or "inconclusive"
        step.set(details("validation", verdict=verdict), {"headwater.output": result})
        if verdict == "fail":
            reason = field(result, "reason")
            step.fail("validation_failed", reason if isinstance(reason, str) else "The check failed.")

    def on_error(step: OpenStep, error: BaseException) -> None:
        # A check that crashed has found nothing out.
        step.set(details("validation", verdict="fail" if is_named(error, "AssertionError") else "inconclusive"))

    return Spec(
        "validation",
        name,
        attributes=details("validation", checked=resources(options.get("checked"))),
        content={"headwater.input": call.input(options)},
        edges=edges_to(options.get("verifies"), "evidence", "verifies"),
        on_result=on_result,
        on_error=on_error,
    )


def _verdict_of(result: object) -> Verdict:
    if result is None:
        return "pass"
    ok = result if isinstance(result, bool) else field(result, "ok")
    return "pass" if ok is True else "fail" if ok is False else "inconclusive"
