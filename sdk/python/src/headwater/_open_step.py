from __future__ import annotations

import copy
from collections.abc import Iterable
from datetime import datetime

from opentelemetry import context, trace
from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.trace import Link, SpanContext, SpanKind, StatusCode

from . import _fork
from ._causes import Edge
from ._clock import to_iso
from ._content import text_of, to_content, to_json
from ._guard import guard
from ._pipeline import HEARTBEAT_MS, Pipeline
from ._recent import Recent
from ._record import to_record
from ._spec import Fields, Share, Spec
from ._token import Origin

_STEP = context.create_key("headwater step")

_MAX_NAME_LENGTH = 1000
_MAX_MESSAGE_LENGTH = 16_000
_MAX_REMEMBERED = 1000

Attributes = dict[str, str | bool | int | float]


def current_step(within: Context | None = None) -> OpenStep | None:
    step = context.get_value(_STEP, within)
    return step if isinstance(step, OpenStep) else None


class OpenStep:
    """The span of one step, and what the SDK keeps about it while it is open."""

    def __init__(self, pipeline: Pipeline, spec: Spec, outside: Context) -> None:
        self.pipeline = pipeline
        self.spec = spec
        self.parent = current_step()
        self.share: Share = spec.share or (self.parent.share if self.parent else Share(None))
        self.name = str(spec.name)[:_MAX_NAME_LENGTH]
        self.ended = False
        # What its body gave as the output, where that cannot return one.
        self.output: object = None
        # What a word keeps until the step ends.
        self.notes: dict[str, object] = {}
        self._generation = _fork.generation
        self._cut_keys: list[str] = []
        self._edges: Recent[object, bool] | None = None
        self._children: Recent[str, tuple[Origin, int]] | None = None

        attributes: Attributes = {"headwater.kind": spec.kind, "headwater.name": self.name}
        if self.share.run_id:
            attributes["headwater.run.id"] = self.share.run_id
        if spec.operation:
            attributes["gen_ai.operation.name"] = spec.operation
        attributes |= self._to_attributes(spec.attributes, spec.content)
        start = pipeline.clock.now_ns()
        pipeline.ids.next_trace_id = spec.trace_id
        self.span = pipeline.tracer.start_span(
            self.name if self.name == spec.kind else f"{spec.operation or spec.kind} {self.name}",
            Context() if spec.root else outside,
            SpanKind.CLIENT if spec.kind == "model" else SpanKind.INTERNAL,
            attributes | self.share.number_next(),
            self._new_links(spec.edges),
            start,
        )
        self.origin = Origin(self.span.get_span_context(), self.share.run_id, self.share.versions)
        if spec.announce:
            self._at_start = to_record(self._readable)
            self._announce(start)
        if spec.heartbeat:
            pipeline.add_heartbeat(self._announce)

    @property
    def latest_children(self) -> Recent[str, tuple[Origin, int]]:
        """The latest child to be counted under each key, and its number."""
        if self._children is None:
            self._children = Recent(_MAX_REMEMBERED)
        return self._children

    def set(self, attributes: Fields | None = None, content: Fields | None = None) -> None:
        if not self.ended:
            self.span.set_attributes(self._to_attributes(attributes, content))

    def link(self, edges: Iterable[Edge]) -> None:
        for link in () if self.ended else self._new_links(edges):
            self.span.add_link(link.context, link.attributes)

    def fail(self, error_type: str, message: str) -> None:
        self.span.set_attribute("error.type", error_type[:_MAX_NAME_LENGTH])
        self.span.set_status(StatusCode.ERROR, message[:_MAX_MESSAGE_LENGTH])

    def end(self, *, instant: bool = False) -> None:
        self.ended, self.output = True, None
        if self.spec.heartbeat:
            self.pipeline.remove_heartbeat(self._announce)
        # A step that a forked child inherited is the parent's to end.
        if self._generation == _fork.generation:
            self.span.end(self._readable.start_time if instant else self.pipeline.clock.now_ns())

    def made_current(self, around: Context) -> Context:
        return trace.set_span_in_context(self.span, context.set_value(_STEP, self, around))

    def is_within(self, other: OpenStep) -> bool:
        step: OpenStep | None = self
        while step and step is not other:
            step = step.parent
        return step is other

    @property
    def _readable(self) -> ReadableSpan:
        assert isinstance(self.span, ReadableSpan)
        return self.span

    def _announce(self, time: int | None = None) -> None:
        record = copy.copy(self._at_start)
        record.attributes = {**record.attributes, **self.share.number_next()}
        record.attributes["headwater.announces"] = f"{record.context.span_id:016x}"
        if self.spec.heartbeat:
            record.attributes["headwater.heartbeat_ms"] = HEARTBEAT_MS
        record.context = SpanContext(record.context.trace_id, self.pipeline.ids.generate_span_id(), is_remote=False)
        record.start = record.end = time or self.pipeline.clock.now_ns()
        guard("an announcement", self.pipeline.send, record)

    def _to_attributes(self, structure: Fields | None, content: Fields | None) -> Attributes:
        attributes: Attributes = {}
        for key, value in structure.items() if structure else ():
            if type(value) is str and len(value) < _MAX_NAME_LENGTH:
                attributes[key] = value
            elif value is not None and (written := guard(key, _to_attribute, value)) is not None:
                attributes[key] = written
        for key, value in content.items() if content else ():
            if value is not None:
                attributes[key], cut = to_content(value)
                if cut:
                    self._cut_keys.append(key)
        if self._cut_keys:
            attributes["headwater.cut"] = to_json([{"key": key} for key in self._cut_keys])
        return attributes

    def _new_links(self, edges: Iterable[Edge]) -> list[trace.Link]:
        links = []
        for cause, kind, relation in edges:
            self._edges = self._edges or Recent(_MAX_REMEMBERED)
            if not self._edges.get((cause.span_id, kind, relation)):
                self._edges.set((cause.span_id, kind, relation), True)
                labels = {"headwater.edge.kind": kind, "headwater.edge.relation": relation}
                links.append(Link(cause, {key: label for key, label in labels.items() if label}))
        return links


def _to_attribute(value: object) -> str | bool | int | float:
    if isinstance(value, bool | int | float):
        return value
    return to_iso(value) if isinstance(value, datetime) else text_of(value)
