"""Records what an AI agent does, as OpenTelemetry spans that Headwater can explain."""

from ._capture.capture import Place
from ._headwater import Headwater
from ._run import Run
from ._scope import Scope
from ._step import Step
from ._words.contract import Contract
from ._words.detours import Branch, Recovery
from ._words.lease import Lease

__all__ = ["Branch", "Contract", "Headwater", "Lease", "Place", "Recovery", "Run", "Scope", "Step"]
