"""The life of one step. Whatever goes wrong here, the body runs, and its result or error comes through."""

from collections.abc import Callable
from types import TracebackType

from opentelemetry import context
from opentelemetry.context import Context

from ._causes import origin_of, set_origin
from ._content import is_deferred
from ._guard import guard, message_of
from ._open_step import OpenStep
from ._pipeline import Pipeline
from ._spec import Fields, Spec, labelled

CALL = context.create_key("headwater call options")

# These only hold other steps: call options pass through them, and a result that passes through keeps its origin.
_WRAPPERS = {"round", "attempt", "loop", "branch", "recovery"}


def current_call() -> Fields:
    """The options of the `calling` block that the caller is in."""
    call = context.get_value(CALL)
    return call if isinstance(call, dict) else {}


class Recording:
    """`with recording:` runs a stretch of the step's body in its context, and ends the step if that raises.

    A generator runs in many stretches. Between them its context is put aside, so that it never leaks to the reader.
    """

    def __init__(self, pipeline: Pipeline, describe: Callable[[], Spec], home: Context | None = None) -> None:
        self.step: OpenStep | None = None
        caller = self.outside = self.inside = context.get_current()
        if pipeline.outbox.closed:
            return
        if home:
            context.attach(home)
        try:
            guard("a step", self._open, pipeline, describe)
        finally:
            if home:
                context.attach(caller)

    def _open(self, pipeline: Pipeline, describe: Callable[[], Spec]) -> None:
        if pipeline.may_register:
            guard("libraries' spans", pipeline.join_application)
        spec = describe()
        around = context.get_current()
        if spec.kind not in _WRAPPERS and (call := current_call()):
            labelled(spec, call)
            around = context.set_value(CALL, None, around)
        self.step = OpenStep(pipeline, spec, around)
        self.inside = self.step.made_current(around)
        if spec.on_start:
            with self:
                guard("the start of a step", spec.on_start, self.step)

    def __enter__(self) -> None:
        self.outside = context.get_current()
        context.attach(self.inside)

    def __exit__(self, _: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.inside = context.get_current()
        # Not `detach`, which fails where a generator is resumed in another task.
        context.attach(self.outside)
        if error is not None:
            self.fail(error)

    def succeed(self, result: object) -> None:
        self._finish(_note_result, self.step.output if result is None and self.step else result)

    def fail(self, error: BaseException) -> None:
        if isinstance(error, SystemExit) and not error.code:
            self.succeed(None)
        else:
            self._finish(_note_error, error)

    def _finish(self, note: Callable[..., None], ending: object) -> None:
        step = self.step
        if step is None or step.ended:
            return
        outside = context.get_current()
        context.attach(self.inside)
        try:
            guard("the end of a step", note, step, ending)
        finally:
            context.attach(outside)
            guard("the end of a step", step.end)


def _note_result(step: OpenStep, result: object) -> None:
    passes_through = step.spec.kind in _WRAPPERS or step.spec.kind == "run"
    if not (passes_through and origin_of(result)):
        set_origin(result, step.origin)
    if step.spec.kind != "run" and is_deferred(result):
        step.set({"headwater.status": "unknown"})
    elif step.spec.on_result:
        step.spec.on_result(step, result)


def _note_error(step: OpenStep, error: BaseException) -> None:
    if isinstance(error, GeneratorExit):
        # Its reader stopped early. That is no failure, and nothing says how the step would have ended.
        step.set({"headwater.status": "unknown"})
    else:
        step.fail(type(error).__name__, message_of(error))
    if step.spec.on_error:
        step.spec.on_error(step, error)


def mark(pipeline: Pipeline, describe: Callable[[], Spec], home: Context | None = None) -> OpenStep | None:
    """Records a step that takes no time."""
    step = Recording(pipeline, describe, home).step
    if step:
        guard("the end of a step", step.end, instant=True)
    return step
