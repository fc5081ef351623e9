from typing import TypeVar

from ._causes import edges_to, set_origin
from ._guard import guard
from ._open_step import OpenStep
from ._token import to_token

T = TypeVar("T")


class Step:
    """The handle of a step. Give it to `depends_on` and its like to name that step as a cause."""

    def __init__(self, step: OpenStep | None) -> None:
        self._step = step
        if step:
            set_origin(self, step.origin)

    @property
    def id(self) -> str:
        """Its span's id."""
        return f"{self._step.origin.span.span_id:016x}" if self._step else ""

    @property
    def token(self) -> str:
        """A short, URL-safe text that names the run and this step in any process. It holds no secret."""
        return to_token(self._step.origin) if self._step else ""

    def depends_on(self, *causes: object) -> None:
        """Declares, while the step is open, that it relies on earlier ones."""
        if step := self._step:
            guard("a dependency", lambda: step.link(edges_to(causes)))

    def set_output(self, value: T) -> T:
        """Gives a `with` block what a function would return. Hands `value` back."""
        if self._step and not self._step.ended:
            self._step.output = value
        return value
