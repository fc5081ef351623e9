from collections.abc import Callable
from types import TracebackType
from typing import Generic, ParamSpec, TypeVar

from opentelemetry import context
from opentelemetry.context import Context

from ._call import Call, Signature
from ._open_step import OpenStep, current_step
from ._pipeline import Pipeline
from ._recording import Recording
from ._spec import Spec
from ._step import Step
from ._wrap import wrap

P = ParamSpec("P")
T = TypeVar("T")
Handle = TypeVar("Handle", bound=Step)


class Scope(Generic[Handle]):
    """A step with a body. Use it in `with`, in `async with`, or as a decorator."""

    def __init__(
        self,
        pipeline: Pipeline,
        describe: Callable[[Call], Spec],
        handle: Callable[[OpenStep | None], Handle],
        home: Callable[[], Context | None],
    ) -> None:
        self._pipeline = pipeline
        self._describe = describe
        self._handle = handle
        self._home = home
        self._entered: list[Recording] = []

    def __call__(self, fn: Callable[P, T], /) -> Callable[P, T]:
        if isinstance(fn, staticmethod | classmethod):
            return type(fn)(self(fn.__func__))
        if not callable(fn):
            return fn
        signature = Signature(fn)
        return wrap(fn, lambda args, kwargs: self._begin(Call(signature, args, kwargs)))

    def __enter__(self) -> Handle:
        recording = self._begin(Call())
        self._entered.append(recording)
        recording.__enter__()
        return self._handle(recording.step)

    def __exit__(self, _: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        current = current_step()
        # Several tasks may be inside one scope at once.
        recording = next((each for each in self._entered[::-1] if each.step is current), self._entered[-1])
        self._entered.remove(recording)
        # A block that a generator left open may end anywhere, and must not change the context there.
        if recording.step and current and current.is_within(recording.step):
            context.attach(recording.outside)
        if error is None:
            recording.succeed(None)
        else:
            recording.fail(error)

    async def __aenter__(self) -> Handle:
        return self.__enter__()

    async def __aexit__(self, _: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.__exit__(_, error, traceback)

    def _begin(self, call: Call) -> Recording:
        return Recording(self._pipeline, lambda: self._describe(call), self._home())
