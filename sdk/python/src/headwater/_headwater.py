import os
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal, ParamSpec, TypeVar, overload

from opentelemetry.sdk.trace import SpanProcessor
from typing_extensions import Unpack

from ._capture.capture import Capture, Mode, Redact
from ._clock import Clock
from ._delivery.outbox import Outbox
from ._delivery.post import Endpoint
from ._forgiving import forgiving
from ._guard import guard
from ._open_step import current_step
from ._pipeline import Pipeline
from ._run import Run
from ._scope import Scope
from ._spec import StepOptions
from ._step import Step
from ._vocabulary import Vocabulary
from ._words.model import ModelOptions, model
from ._words.outcome import outcome
from ._words.run import ResumeOptions, RunOptions, resume, run
from ._words.tool import ToolOptions, tool

P = ParamSpec("P")
T = TypeVar("T")

_DEFAULT_URL = "http://127.0.0.1:4318"


class Headwater(Vocabulary):
    """Starts recording. Make one, and share it."""

    def __init__(
        self,
        service: str,
        *,
        url: str | None = None,
        api_key: str | None = None,
        version: str | None = None,
        clock: Callable[[], datetime] | None = None,
        capture: Mode | None = None,
        hash_key: str | None = None,
        redact: Redact | None = None,
        spool: str | os.PathLike[str] | None = None,
    ) -> None:
        """`url`, `api_key`, `capture`, `hash_key` and `spool` fall back on their `HEADWATER_*` variables."""
        url = str(url or os.environ.get("HEADWATER_URL") or _DEFAULT_URL).rstrip("/")
        folder = spool or os.environ.get("HEADWATER_SPOOL")
        endpoint = Endpoint(f"{url}/v1/traces", str(api_key or os.environ.get("HEADWATER_API_KEY") or "").strip())
        outbox = Outbox(endpoint, guard("to the spool", lambda: Path(folder).absolute()) if folder else None)
        self._pipeline = Pipeline(str(service), url, outbox, Capture(capture, hash_key, redact), Clock(clock))
        self._version = version

    @forgiving
    def run(self, name: str | None = None, **options: Unpack[RunOptions]) -> Scope[Run]:
        """One job of the agent, from start to end."""
        return self._scope(
            partial(Run, self._pipeline), lambda call: run(call.name(name, "run"), self._version, options), options
        )

    @forgiving
    def resume(self, token: str, *, name: str = "resume", **options: Unpack[ResumeOptions]) -> Scope[Run]:
        """Carries on the run that the token names, in any process and from either SDK."""
        return self._scope(partial(Run, self._pipeline), lambda _: resume(name, self._version, token, options), options)

    @forgiving
    def outcome(
        self,
        action: object,
        verdict: Literal["good", "bad", "neutral"],
        *,
        score: float | None = None,
        detail: object = None,
        name: str = "outcome",
        **options: Unpack[StepOptions],
    ) -> Step:
        """What came of an earlier action, which a token names. It joins that action's run, even days later."""
        return Step(self._mark(lambda: outcome(name, action, verdict, score, detail), options))

    @overload
    def tool(self, name: str | None = None, /, **options: Unpack[ToolOptions]) -> Scope[Step]: ...
    @overload
    def tool(self, fn: Callable[P, T], /, **options: Unpack[ToolOptions]) -> Callable[P, T]: ...
    @forgiving
    def tool(self, first: str | Callable[P, T] | None = None, /, **options: Unpack[ToolOptions]) -> object:
        """Records each call of a function, or one `with` block, as a tool call."""
        name = None if callable(first) else first
        scope = self._scope(Step, lambda call: tool(call.name(name, "tool"), call, options), options)
        return scope(first) if callable(first) else scope

    @forgiving
    def model(self, name: str | None = None, **options: Unpack[ModelOptions]) -> Scope[Step]:
        """Records each call of a function, or one `with` block, as a call to the named language model."""
        return self._scope(Step, lambda call: model(call.name(name, "model"), call, options), options)

    def current(self) -> Step | None:
        """The step that the calling code runs in."""
        step = current_step()
        return Step(step) if step else None

    def current_run(self) -> Run | None:
        """The run that the calling code runs in."""
        step = current_step()
        while step and step.spec.kind != "run":
            step = step.parent
        return Run(self._pipeline, step) if step else None

    def span_processor(self) -> SpanProcessor:
        """For an application with its own tracer provider: add this to it, and Headwater gets its spans too."""
        return self._pipeline.lend_processor()

    def flush(self) -> bool:
        """Sends what has been recorded. Takes at most five seconds, and gives False if something is still unsent."""
        return self._pipeline.outbox.flush()

    def shutdown(self) -> bool:
        """Flushes, and records nothing more. Decorated functions go on working."""
        return self._pipeline.outbox.close()
