import inspect
from collections.abc import Callable
from typing import NamedTuple

from ._guard import guard


class Signature:
    """What is read once from a decorated function."""

    def __init__(self, fn: Callable[..., object]) -> None:
        self.name = str(getattr(fn, "__name__", type(fn).__name__))
        try:
            parameters = inspect.signature(fn).parameters.values()
        except Exception:
            # Many built-in functions have no signature.
            self.positional = []
        else:
            self.positional = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
        self.is_method = self.positional[:1] in (["self"], ["cls"])


class Call(NamedTuple):
    """One call of a decorated function. A `with` block has no signature, and its `input` is its one argument."""

    signature: Signature | None = None
    args: tuple[object, ...] = ()
    kwargs: dict[str, object] = {}  # noqa: RUF012

    def name(self, given: str | None, fallback: str) -> str:
        return given if given is not None else self.signature.name if self.signature else fallback

    def values(self) -> list[object]:
        skipped = 1 if self.signature and self.signature.is_method else 0
        return [*self.args[skipped:], *self.kwargs.values()]

    def arguments(self) -> object:
        """By name, as a model asks for them. Where they have no names, one is itself and several are a list."""
        names = self.signature.positional if self.signature else []
        if self.args and not names and not self.kwargs:
            return self.args[0] if len(self.args) == 1 else self.args
        named = dict(zip(names, self.args, strict=False))
        if len(self.args) > len(names):
            named["*"] = self.args[len(names) :]
        if self.signature and self.signature.is_method:
            named.pop(names[0], None)
        return named | self.kwargs

    def read(self, option: object) -> object:
        """An option is a value, or a function of the call's arguments."""
        return guard("an option of a call", option, *self.args, **self.kwargs) if callable(option) else option
