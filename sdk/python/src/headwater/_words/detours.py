"""Branches and recoveries: work off the straight path, whose body says how it went."""

from typing import Literal

from .._causes import edges_to
from .._open_step import OpenStep
from .._spec import Spec, details
from .._step import Step

RecoveryType = Literal["retry", "replan", "rollback", "compensate", "repair"]

_RELATIONS = {
    "retry": "retry-of",
    "replan": "replan-from",
    "rollback": "rolls-back",
    "compensate": "compensates",
    "repair": "repairs",
}


class Branch(Step):
    def abandon(self) -> None:
        """Says that its work was not used."""
        if self._step:
            self._step.set(details("branch", abandoned=True))


class Recovery(Step):
    def set_result(self, result: Literal["succeeded", "partial", "failed"]) -> None:
        """By default `succeeded`. If the body raises, it is always `failed`."""
        if self._step:
            self._step.notes["result"] = result


def branch(name: str, source: object) -> Spec:
    return Spec("branch", name, edges=edges_to(source, "lineage", "branches-from"))


def recovery(name: str, type: RecoveryType, of: object) -> Spec:
    def on_result(step: OpenStep, _: object) -> None:
        step.set(details("recovery", result=step.notes.get("result", "succeeded")))

    return Spec(
        "recovery",
        name,
        attributes=details("recovery", type=type),
        edges=edges_to(of, "lineage", _RELATIONS.get(type)),
        on_result=on_result,
        on_error=lambda step, _: step.set(details("recovery", result="failed")),
    )
