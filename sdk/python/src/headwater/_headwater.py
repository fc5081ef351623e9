import os
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import ParamSpec, TypeVar, overload

from opentelemetry.sdk.trace import SpanProcessor
from typing_extensions import Unpack

from ._call import Call
from ._clock import Clock
from ._pipeline import Pipeline
from ._run import Run
from ._scope import Scope
from ._spec import Share, Spec
from ._step import Step
from ._vocabulary import Vocabulary
from ._words.labels import StepOptions, labelled
from ._words.run import new_run_id, run
from ._words.tool import ToolOptions, tool

P = ParamSpec("P")
T = TypeVar("T")

_DEFAULT_URL = "http://127.0.0.1:4318"


class Headwater(Vocabulary):
    """Starts recording. Make one, and share it."""

    def __init__(self, service: str, *, url: str | None = None, clock: Callable[[], datetime] | None = None) -> None:
        url = str(url or os.environ.get("HEADWATER_URL") or _DEFAULT_URL).rstrip("/")
        self._pipeline = Pipeline(str(service), url, Clock(clock))

    def run(self, name: str | None = None, *, id: str | None = None, **options: Unpack[StepOptions]) -> Scope[Run]:
        """One job of the agent. Everything recorded under one `id` is one run."""

        def describe(call: Call) -> Spec:
            return labelled(run(call.name(name, "run"), Share(new_run_id(id))), options)

        return Scope(self._pipeline, describe, partial(Run, self._pipeline), self._home)

    @overload
    def tool(self, name: str | None = None, /, **options: Unpack[ToolOptions]) -> Scope[Step]: ...
    @overload
    def tool(self, fn: Callable[P, T], /, **options: Unpack[ToolOptions]) -> Callable[P, T]: ...
    def tool(self, first: str | Callable[P, T] | None = None, /, **options: Unpack[ToolOptions]) -> object:
        """Records each call of a function, or one `with` block, as a tool call."""
        name = None if callable(first) else first
        scope = self._scope(lambda call: tool(call.name(name, "tool"), call, options), options)
        return scope(first) if callable(first) else scope

    def span_processor(self) -> SpanProcessor:
        """For an application with its own tracer provider: add this to it, and Headwater gets its spans too."""
        self._pipeline.may_register = False
        return self._pipeline.processor

    def flush(self) -> bool:
        """Sends what has been recorded. Takes at most five seconds, and gives False if something is still unsent."""
        return self._pipeline.outbox.flush()

    def shutdown(self) -> bool:
        """Flushes, and records nothing more. Decorated functions go on working."""
        return self._pipeline.outbox.close()
