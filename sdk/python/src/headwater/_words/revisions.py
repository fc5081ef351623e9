"""Intents and plans: the steps that are numbered through the whole run."""

from collections.abc import Sequence
from typing import Literal

from .._causes import Edge
from .._open_step import OpenStep, current_step
from .._spec import Spec, StepOptions, details
from .contract import Contract, to_wire
from .values import listed


class Revision(StepOptions, total=False):
    # By default the agent.
    by: Literal["human", "agent"]
    reason: str
    approved_by: str


def intent(contract: Contract, revision: Revision) -> Spec:
    return _next_version("intent", revision, contract=to_wire(contract))


def plan(steps: Sequence[str], revision: Revision) -> Spec:
    def on_start(step: OpenStep) -> None:
        step.share.latest_plan = step.origin

    parent = current_step()
    spec = _next_version("plan", revision, steps=listed(steps))
    spec.on_start = on_start
    if parent and parent.share.latest_plan:
        spec.edges = [Edge(parent.share.latest_plan.span, "lineage", "replan-from")]
    return spec


def _next_version(kind: str, revision: Revision, **fields: object) -> Spec:
    parent = current_step()
    versions = parent.share.versions if parent else {kind: 0}
    versions[kind] += 1
    fields |= {"reason": revision.get("reason"), "approved_by": revision.get("approved_by")}
    return Spec(
        kind, kind, attributes=details(kind, version=versions[kind], revised_by=revision.get("by") or "agent", **fields)
    )
