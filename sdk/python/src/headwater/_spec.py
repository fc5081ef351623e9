from __future__ import annotations

import itertools
import uuid
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypedDict

from . import _fork
from ._causes import Edge, edges_to
from ._token import Origin

if TYPE_CHECKING:
    from ._open_step import OpenStep

Fields = Mapping[str, object]


@dataclass
class Share:
    """One process's share of one run, and what it knows of that run."""

    run_id: str | None
    versions: dict[str, int] = field(default_factory=lambda: {"intent": 0, "plan": 0})
    latest_plan: Origin | None = None
    budget: dict[str, float] | None = None
    spent: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    # Unknown after a resume, until the agent says.
    completion: float | None = None
    _generation: int | None = None

    def number_next(self) -> dict[str, str | int]:
        # A forked child numbers its records in a stream of its own.
        if self._generation != _fork.generation:
            self._stream, self._sequence = str(uuid.uuid4()), itertools.count(1)
            self._generation = _fork.generation
        return {"headwater.stream": self._stream, "headwater.sequence": next(self._sequence)}


@dataclass(slots=True)
class Spec:
    """How one step is to be recorded. Each word of the vocabulary makes one of these."""

    kind: str
    name: str
    # The GenAI operation, where the conventions have one.
    operation: str | None = None
    # Its structure, by attribute.
    attributes: Fields | None = None
    # What was said, by attribute. Kept apart, as the capture mode and the redaction hook apply to it.
    content: Fields | None = None
    edges: Sequence[Edge] = ()
    # It begins this share of a run.
    share: Share | None = None
    # It has no parent, and starts a trace of its own unless `trace_id` names one.
    root: bool = False
    trace_id: int | None = None
    # A span leaves only when it ends, so what a killed process must not hide is announced when it starts.
    announce: bool = False
    heartbeat: bool = False
    on_start: Callable[[OpenStep], None] | None = None
    on_result: Callable[[OpenStep, object], None] | None = None
    on_error: Callable[[OpenStep, BaseException], None] | None = None


def details(group: str, **fields: object) -> dict[str, object]:
    """The attributes of one group of details. A trailing underscore escapes a keyword of Python."""
    return {f"headwater.{group}.{name.rstrip('_')}": value for name, value in fields.items()}


class StepOptions(TypedDict, total=False):
    """What every word takes."""

    # Earlier steps: their handles, their tokens, or the very objects that they returned or raised.
    depends_on: object
    actor: str
    goal: str
    task: str
    tags: Sequence[str]


def labelled(spec: Spec, options: Mapping[str, object]) -> Spec:
    if not options:
        return spec
    if "depends_on" in options:
        spec.edges = [*spec.edges, *edges_to(options["depends_on"])]
    labels = {f"headwater.{name}": options[name] for name in ("actor", "goal", "task") if options.get(name)}
    if options.get("tags"):
        labels["headwater.tags"] = [options["tags"]] if isinstance(options["tags"], str) else options["tags"]
    spec.attributes = {**(spec.attributes or {}), **labels}
    return spec
