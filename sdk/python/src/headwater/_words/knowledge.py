"""What the agent learns, believes and keeps."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from .._causes import edges_to, set_origin
from .._open_step import OpenStep
from .._spec import Spec, StepOptions, details
from .._step import Step
from .values import Resource, listed, resources


class WorldOptions(StepOptions, total=False):
    source: str
    occurred_at: datetime
    # What it changed.
    writes: Sequence[Resource]


class ClaimOptions(StepOptions, total=False):
    # `success` claims that the work is done.
    type: Literal["belief", "hypothesis", "success"]
    # From 0 to 1.
    confidence: float
    supported_by: object
    opposed_by: object
    # The claims or memories that it shows to be wrong.
    refutes: object


class MemoryOptions(StepOptions, total=False):
    # The task that the memory holds for. `*` stands for any text.
    scope: str
    source: str


class Checkpoint(Step):
    def __init__(self, step: OpenStep | None, id: str) -> None:
        super().__init__(step)
        self._id = id

    @property
    def id(self) -> str:
        """The checkpoint's id, which `resume` takes."""
        return self._id


def world(name: str, payload: object, options: WorldOptions) -> Spec:
    fields = details("world", source=options.get("source"), occurred_at=options.get("occurred_at"))
    writes = {"headwater.writes": resources(options.get("writes"))}
    return Spec("world", name, attributes=fields | writes, content={"headwater.output": payload})


def claim(statement: str, options: ClaimOptions) -> Spec:
    relations = {"supported_by": "supports", "opposed_by": "opposes", "refutes": "refutes"}
    return Spec(
        "claim",
        "claim",
        attributes=details("claim", type=options.get("type"), confidence=options.get("confidence")),
        content={"headwater.input": statement},
        edges=[
            edge for key, relation in relations.items() for edge in edges_to(options.get(key), "evidence", relation)
        ],
    )


def memory_write(key: str, value: object, options: MemoryOptions) -> Spec:
    return Spec("memory", key, attributes=_memory("write", key, options), content={"headwater.input": value})


def memory_read(key: str, value: object, written_at: datetime | None, options: MemoryOptions) -> Spec:
    return Spec(
        "memory",
        key,
        attributes=_memory("read", key, options) | details("memory", written_at=written_at),
        content={"headwater.output": value},
        on_start=lambda step: set_origin(value, step.origin),
    )


def _memory(operation: str, key: str, options: MemoryOptions) -> dict[str, object]:
    return details("memory", operation=operation, key=key, scope=options.get("scope"), source=options.get("source"))


def checkpoint(name: str, id: str, saved: Sequence[str], trusted: bool | None) -> Spec:
    return Spec("checkpoint", name, attributes=details("checkpoint", id=id, saved=listed(saved), trusted=trusted))
