"""Records what an AI agent does, as OpenTelemetry spans that Headwater can explain."""

from ._headwater import Headwater
from ._run import Run
from ._scope import Scope
from ._step import Step

__all__ = ["Headwater", "Run", "Scope", "Step"]
