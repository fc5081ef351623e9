"""Attempts and loops: the steps that are counted among their namesakes in one parent."""

from typing import Literal

from .._causes import Edge
from .._open_step import OpenStep, current_step
from .._spec import Spec, StepOptions, details
from .._token import Origin
from .values import Amounts


class LoopOptions(StepOptions, total=False):
    class_: Literal[
        "bounded",
        "conditional",
        "event",
        "periodic",
        "persistence",
        "supervisory",
        "recovery",
        "reflexive",
        "human-gate",
    ]
    owner: str
    budget: Amounts
    # The id of the lease that it runs under.
    lease: str
    # What ends the loop, in words.
    exit: str


def attempt(name: str) -> Spec:
    spec, previous, number = _count("attempt", name)
    spec.attributes = details("attempt", number=number)
    spec.edges = [Edge(previous.span, "lineage", "retry-of")] if previous else []
    return spec


def loop(name: str, options: LoopOptions) -> Spec:
    spec, _, number = _count("loop", name)
    given = {key: options.get(key) for key in ("class_", "owner", "budget", "lease", "exit")}
    spec.attributes = details("loop", iteration=number, **given)
    return spec


def _count(kind: str, name: str) -> tuple[Spec, Origin | None, int]:
    parent, key = current_step(), f"{kind} {name}"
    previous, count = (parent and parent.latest_children.get(key)) or (None, 0)

    def on_start(step: OpenStep) -> None:
        if parent:
            parent.latest_children.set(key, (step.origin, count + 1))

    return Spec(kind, name, on_start=on_start), previous, count + 1
