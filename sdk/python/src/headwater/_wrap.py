"""Wraps each of Python's four kinds of function in one of the same kind, as frameworks inspect that."""

import functools
import inspect
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from types import CoroutineType
from typing import Any

from ._content import Copier
from ._recording import Recording

AnyFunction = Callable[..., Any]
Begin = Callable[[tuple[object, ...], dict[str, object]], Recording]


def wrap(fn: AnyFunction, begin: Begin) -> AnyFunction:
    def plain(*args: object, **kwargs: object) -> object:
        recording = begin(args, kwargs)
        with recording:
            result = fn(*args, **kwargs)
        # Not `isinstance`, which asks the value for its class, and a proxy may raise at that.
        if type(result) is CoroutineType:
            return _await(recording, result)
        recording.succeed(result)
        return result

    async def coroutine(*args: object, **kwargs: object) -> object:
        recording = begin(args, kwargs)
        with recording:
            result = await fn(*args, **kwargs)
        recording.succeed(result)
        return result

    def generator(*args: object, **kwargs: object) -> Generator[object, object, object]:
        recording, items = begin(args, kwargs), Items()
        with recording:
            inner = fn(*args, **kwargs)
        resume, sent = inner.send, None
        while True:
            with recording:
                try:
                    item = resume(sent)
                except StopIteration as stop:
                    recording.succeed(items.output(recording) if stop.value is None else stop.value)
                    return stop.value
                except GeneratorExit:
                    items.stop_early(recording)
                    raise
            try:
                resume, sent = inner.send, (yield items.add(item))
            except BaseException as error:
                resume, sent = inner.throw, error

    async def async_generator(*args: object, **kwargs: object) -> AsyncGenerator[object, object]:
        recording, items = begin(args, kwargs), Items()
        with recording:
            inner = fn(*args, **kwargs)
        resume, sent = functools.partial(_start_unhooked, inner), None
        while True:
            with recording:
                try:
                    item = await resume(sent)
                except StopAsyncIteration:
                    recording.succeed(items.output(recording))
                    return
                except GeneratorExit:
                    items.stop_early(recording)
                    raise
            try:
                resume, sent = inner.asend, (yield items.add(item))
            except BaseException as error:
                resume, sent = inner.athrow, error

    kinds: list[tuple[Callable[[object], bool], AnyFunction]] = [
        (inspect.iscoroutinefunction, coroutine),
        (inspect.isasyncgenfunction, async_generator),
        (inspect.isgeneratorfunction, generator),
    ]
    wrapper = next((wrapper for is_kind, wrapper in kinds if is_kind(fn) or is_kind(type(fn).__call__)), plain)
    return functools.update_wrapper(wrapper, fn, updated=() if isinstance(fn, type) else ("__dict__",))


async def _await(recording: Recording, pending: Awaitable[object]) -> object:
    """For a plain function that hands back a coroutine, as a lambda or another decorator does."""
    with recording:
        result = await pending
    recording.succeed(result)
    return result


def _start_unhooked(inner: AsyncGenerator[object, object], sent: object) -> Awaitable[object]:
    """Keeps the event loop from learning of `inner`. At shutdown it would close that and its wrapper at once."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
    try:
        return inner.asend(sent)
    finally:
        sys.set_asyncgen_hooks(*hooks)


class Items(list[object]):
    """Copies of what a generator yielded, up to the limit for one value."""

    def __init__(self) -> None:
        self._copier = Copier()

    def add(self, item: object) -> object:
        if self._copier.room > 0:
            self.append(self._copier.read(item))
        elif not self._copier.cut:
            self.append(self._copier.leave_out())
        return item

    def output(self, recording: Recording) -> object:
        """None leaves it to `set_output`."""
        return self if self and not (recording.step and recording.step.output is not None) else None

    def stop_early(self, recording: Recording) -> None:
        """What the reader did get is part of the record."""
        if recording.step and recording.step.spec.kind in ("tool", "model", "round"):
            recording.step.set({"headwater.status": "unknown"})
            recording.succeed(self.output(recording))
