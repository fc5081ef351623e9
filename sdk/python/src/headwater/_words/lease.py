import uuid
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Literal

from typing_extensions import Unpack

from .._clock import Clock
from .._guard import guard
from .._open_step import OpenStep
from .._spec import Spec, StepOptions, details
from .._step import Step
from .values import listed

Action = Literal["grant", "renew", "revoke"]
Mark = Callable[[Callable[[], Spec], StepOptions], OpenStep | None]


class LeaseTerm(StepOptions, total=False):
    expires_at: datetime
    # Instead of `expires_at`: how long it lasts from now.
    ttl: timedelta
    # Who grants, renews or revokes it.
    by: str


class Lease(Step):
    def __init__(
        self, mark: Mark, clock: Clock, id: str | None, scopes: Sequence[str] | None, action: Action, term: LeaseTerm
    ) -> None:
        self._mark = mark
        self._clock = clock
        self._id = id or str(uuid.uuid4())
        self._name = id or "lease"
        self._scopes = scopes
        super().__init__(self._change(action, term))

    @property
    def id(self) -> str:
        """The lease's id, by which another process can renew or revoke it."""
        return self._id

    def renew(self, **term: Unpack[LeaseTerm]) -> Step:
        return Step(self._change("renew", term))

    def revoke(self, **term: Unpack[LeaseTerm]) -> Step:
        return Step(self._change("revoke", term))

    def _change(self, action: Action, term: LeaseTerm) -> OpenStep | None:
        def describe() -> Spec:
            expiry, ttl = term.get("expires_at"), term.get("ttl")
            if expiry is None and ttl is not None:
                expiry = guard("a lease's expiry", lambda: self._clock.now() + ttl)
            fields = details(
                "lease", id=self._id, action=action, scopes=listed(self._scopes), expires_at=expiry, by=term.get("by")
            )
            return Spec("lease", self._name, attributes=fields)

        return self._mark(describe, term)
