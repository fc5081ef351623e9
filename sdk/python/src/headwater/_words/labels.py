from collections.abc import Sequence
from typing import TypedDict

from .._causes import edges_to
from .._spec import Spec


class StepOptions(TypedDict, total=False):
    """What every word takes."""

    depends_on: object
    actor: str
    goal: str
    task: str
    tags: Sequence[str]


def labelled(spec: Spec, options: StepOptions) -> Spec:
    if "depends_on" in options:
        spec.edges = [*spec.edges, *edges_to(options["depends_on"])]
    labels = {f"headwater.{name}": options.get(name) for name in ("actor", "goal", "task", "tags") if name in options}
    if labels:
        spec.attributes = {**(spec.attributes or {}), **labels}
    return spec
