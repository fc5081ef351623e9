from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal
from urllib.parse import quote

from opentelemetry import context
from opentelemetry.context import Context
from typing_extensions import Unpack

from ._causes import resolve
from ._forgiving import forgiving
from ._guard import guard, warn_once
from ._open_step import OpenStep, current_step
from ._pipeline import Pipeline
from ._spec import Spec, StepOptions, details
from ._step import Step
from ._token import to_token
from ._vocabulary import Vocabulary
from ._words.values import listed
from ._words.waits import Awaited, suspension

RunStatus = Literal[
    "completed",
    "partially-completed",
    "failed",
    "cancelled",
    "expired",
    "revoked",
    "handed-off",
    "suspended",
    "blocked",
]


class Run(Step, Vocabulary):
    """The handle of a run. Its words also work in a thread or callback that has lost the context."""

    def __init__(self, pipeline: Pipeline, step: OpenStep | None) -> None:
        super().__init__(step)
        self._pipeline = pipeline

    @property
    def id(self) -> str:
        """The run's id."""
        return (self._step.share.run_id if self._step else None) or ""

    @property
    def url(self) -> str:
        """Its page in Headwater."""
        name = self.id
        if self._step and (name in (".", "..") or len(name) > 200):  # A URL may not carry it.
            name = f"{self._step.origin.span.trace_id:032x}"
        return f"{self._pipeline.url}/runs/{quote(name, safe='')}"

    def token_of(self, step: object) -> str:
        """The token of the step that returned this very object."""
        if origin := guard("a token", resolve, step):
            return to_token(origin)
        warn_once("token of", "gave the run's token for a value that names no step")
        return self.token

    @forgiving
    def suspend(
        self, name: str, *, for_: Awaited, until: datetime | None = None, **options: Unpack[StepOptions]
    ) -> str:
        """The run will end as `waiting` in this process. Gives the token for `resume`."""
        return self._part("waiting", lambda: suspension(name, for_, until), options)

    @forgiving
    def handoff(self, to: str, *, passed: Sequence[str], **options: Unpack[StepOptions]) -> str:
        """The run will end as `handed-off` in this process. Gives the token for the receiver's `resume`."""
        return self._part(
            "handed-off",
            lambda: Spec("handoff", to, attributes=details("handoff", to=to, passed=listed(passed))),
            options,
        )

    def set_status(self, status: RunStatus) -> None:
        """How the run ends. By default `completed` if its body returns, and `failed` if that raises."""
        if self._step:
            self._step.notes["status"] = status

    def _part(self, how: str, describe: Callable[[], Spec], options: StepOptions) -> str:
        if self._step:
            self._step.notes["parting"] = how
        # Even if that step could not be recorded, the run must be able to go on.
        return Step(self._mark(describe, options)).token or self.token

    def _home(self) -> Context | None:
        step = current_step()
        if not self._step or (step and step.origin.run_id == self.id):
            return None
        return self._step.made_current(context.get_current())
