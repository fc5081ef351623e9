from typing import Literal
from urllib.parse import quote

from opentelemetry import context
from opentelemetry.context import Context

from ._open_step import OpenStep, current_step
from ._pipeline import Pipeline
from ._step import Step
from ._vocabulary import Vocabulary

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
    "waiting",
]


class Run(Step, Vocabulary):
    """The handle of a run. Its words also work in a thread or callback that has lost the context."""

    def __init__(self, pipeline: Pipeline, step: OpenStep | None) -> None:
        super().__init__(step)
        self._pipeline = pipeline
        self._inside = context.get_current()

    @property
    def id(self) -> str:
        """The run's id."""
        return (self._step and self._step.share.run_id) or ""

    @property
    def url(self) -> str:
        """Its page in Headwater."""
        return f"{self._pipeline.url}/runs/{quote(self.id, safe='')}"

    def set_status(self, status: RunStatus) -> None:
        """How the run ends. By default `completed` if its body returns, and `failed` if that raises."""
        if self._step:
            self._step.share.status = status

    def _home(self) -> Context | None:
        step = current_step()
        return None if step and step.origin.run_id == self.id else self._inside
