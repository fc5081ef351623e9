from __future__ import annotations

import itertools
import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ._causes import Edge, Origin

if TYPE_CHECKING:
    from ._open_step import OpenStep

Fields = Mapping[str, object]


@dataclass
class Share:
    """One process's share of one run, and what it knows of that run."""

    run_id: str | None
    status: str | None = None
    intent_version: int = 0
    plan_version: int = 0
    latest_plan: Origin | None = None
    limit: dict[str, float] | None = None
    used: dict[str, float] = field(default_factory=dict)
    completion: float | None = None
    _pid: int = 0

    def number_next(self) -> dict[str, str | int]:
        # A forked child numbers its records in a stream of its own.
        if self._pid != os.getpid():
            self._stream, self._sequence = str(uuid.uuid4()), itertools.count(1)
            self._pid = os.getpid()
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
    # It starts a trace of its own.
    root: bool = False
    # A span leaves only when it ends, so what a killed process must not hide is announced when it starts.
    announce: bool = False
    heartbeat: bool = False
    on_start: Callable[[OpenStep], None] | None = None
    on_result: Callable[[OpenStep, object], None] | None = None
    on_error: Callable[[OpenStep, BaseException], None] | None = None


def details(group: str, **fields: object) -> dict[str, object]:
    """The attributes of one group of details. A trailing underscore escapes a keyword of Python."""
    return {f"headwater.{group}.{name.rstrip('_')}": value for name, value in fields.items()}
