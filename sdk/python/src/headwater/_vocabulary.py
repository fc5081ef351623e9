from collections.abc import Callable

from opentelemetry.context import Context
from typing_extensions import Unpack

from ._call import Call
from ._pipeline import Pipeline
from ._scope import Scope
from ._spec import Spec
from ._step import Step
from ._words.labels import StepOptions, labelled
from ._words.round import round_


class Vocabulary:
    """What can happen in a run."""

    _pipeline: Pipeline

    def round(self, request: object = None, **options: Unpack[StepOptions]) -> Scope[Step]:
        """One request from a person, by default the function's first argument. The output is the reply."""
        return self._scope(
            lambda call: round_(next(iter(call.values()), None) if request is None else request), options
        )

    def _scope(self, describe: Callable[[Call], Spec], options: StepOptions) -> Scope[Step]:
        return Scope(self._pipeline, lambda call: labelled(describe(call), options), Step, self._home)

    def _home(self) -> Context | None:
        """The context to record in, if not the caller's."""
        return None
