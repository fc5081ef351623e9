import inspect
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ._framework_context import is_context, is_injected
from ._guard import guard


class Signature:
    """What is read once from a decorated function."""

    def __init__(self, fn: Callable[..., object]) -> None:
        self.name = str(getattr(fn, "__name__", type(fn).__name__))
        try:
            self._declared = inspect.signature(fn)
        except Exception:
            # Many built-in functions have no signature.
            self._declared = inspect.signature(lambda *args, **kwargs: None)
        parameters = self._declared.parameters.values()
        self.positional = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
        self.is_method = self.positional[:1] in (["self"], ["cls"])
        self.injected = {each.name for each in parameters if guard("a signature", is_injected, each)}

    def complete(
        self, args: tuple[object, ...], kwargs: dict[str, object]
    ) -> tuple[tuple[object, ...], dict[str, object]]:
        """With the defaults filled in, and by place wherever that is allowed."""
        if not kwargs and len(args) == len(self._declared.parameters):
            return args, kwargs
        bound = self._declared.bind(*args, **kwargs)
        bound.apply_defaults()
        return bound.args, bound.kwargs


class Call(NamedTuple):
    """One call of a decorated function, or a `with` block, which has no signature."""

    signature: Signature | None = None
    args: tuple[object, ...] = ()
    kwargs: dict[str, object] = {}  # noqa: RUF012

    def name(self, given: str | None, fallback: str) -> str:
        return given if given is not None else self.signature.name if self.signature else fallback

    def values(self) -> list[object]:
        skipped = 1 if self.signature and self.signature.is_method else 0
        return [*self.args[skipped:], *self.kwargs.values()]

    def of_block(self, options: Mapping[str, object]) -> "Call":
        """The `input` of a `with` block stands in for the one argument of a function."""
        return Call(None, (options["input"],)) if self.signature is None and "input" in options else self

    def input(self, options: Mapping[str, object]) -> object:
        """The arguments by name, as a model asks for them. Without names, one is itself and several are a list.

        A framework's context is no argument.
        """
        if "input" in options or not self.signature:
            return self.read(options.get("input"))
        names = self.signature.positional
        named = dict(zip(names, self.args, strict=False))
        if len(self.args) > len(names):
            unnamed = [value for value in self.args[len(names) :] if not is_context(value)]
            if not names and not self.kwargs:
                return unnamed[0] if len(unnamed) == 1 else unnamed
            named["*"] = unnamed
        if self.signature.is_method:
            named.pop(names[0], None)
        injected = self.signature.injected
        return {
            name: value for name, value in (named | self.kwargs).items() if not (name in injected or is_context(value))
        }

    def read(self, option: object, *first: object) -> object:
        """An option is a value, or a function of `first` and then the call's arguments."""
        return guard("an option of a call", self._ask, option, first) if callable(option) else option

    def _ask(self, option: Callable[..., object], first: tuple[object, ...]) -> object:
        # Callers pass an argument by name or by place, or leave it out. The option sees them all in one way.
        args, kwargs = self.signature.complete(self.args, self.kwargs) if self.signature else (self.args, self.kwargs)
        return option(*first, *args, **kwargs)
