import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import TypeVar

from opentelemetry import context
from opentelemetry.context import Context
from typing_extensions import Unpack

from ._call import Call
from ._forgiving import forgiving
from ._guard import guard, warn_once
from ._open_step import OpenStep, current_step
from ._pipeline import Pipeline
from ._recording import CALL, current_call, mark
from ._scope import Handle, Scope
from ._spec import Spec, StepOptions, labelled
from ._step import Step
from ._words import detours, knowledge, meters, repeats, revisions, waits
from ._words.contract import Contract
from ._words.lease import Action, Lease, LeaseTerm
from ._words.round import round_
from ._words.score import ScoreOptions, score
from ._words.tool import CallOptions
from ._words.validation import ValidationOptions, validation
from ._words.values import Amounts

T = TypeVar("T")


class Vocabulary:
    """What can happen in a run. As a decorator, a word is by default named after its function."""

    _pipeline: Pipeline

    @forgiving
    def round(self, request: object = None, **options: Unpack[StepOptions]) -> Scope[Step]:
        """One request from a person, by default the function's first argument. Its output is the reply."""
        return self._scope(
            Step, lambda call: round_(next(iter(call.values()), None) if request is None else request), options
        )

    @forgiving
    def attempt(self, name: str | None = None, **options: Unpack[StepOptions]) -> Scope[Step]:
        """One try at a task. A further try with the same name in the same parent is its retry."""
        return self._scope(Step, lambda call: repeats.attempt(call.name(name, "attempt")), options)

    @forgiving
    def loop(self, name: str | None = None, **options: Unpack[repeats.LoopOptions]) -> Scope[Step]:
        """One pass of a control loop. Passes with the same name in the same parent are numbered."""
        return self._scope(Step, lambda call: repeats.loop(call.name(name, "loop"), options), options)

    @forgiving
    def validate(self, name: str | None = None, **options: Unpack[ValidationOptions]) -> Scope[Step]:
        """A check. It fails if an assertion in it does, or its output is False or has `ok` False."""
        return self._scope(Step, lambda call: validation(call.name(name, "validation"), call, options), options)

    @forgiving
    def branch(
        self, name: str | None = None, *, from_: object = None, **options: Unpack[StepOptions]
    ) -> Scope[detours.Branch]:
        """One of several ways that the agent tries, forking from an earlier step."""
        return self._scope(detours.Branch, lambda call: detours.branch(call.name(name, "branch"), from_), options)

    @forgiving
    def recover(
        self, type: detours.RecoveryType, *, of: object, name: str | None = None, **options: Unpack[StepOptions]
    ) -> Scope[detours.Recovery]:
        """Work that tries again, replaces, undoes, makes up for or mends the steps in `of`."""
        return self._scope(detours.Recovery, lambda _: detours.recovery(name or type, type, of), options)

    @forgiving
    def approval(self, name: str | None = None, **options: Unpack[waits.ApprovalOptions]) -> Scope[Step]:
        """Asking a person. Its output decides: a bool, or something with `approved`. No output is a timeout."""
        return self._scope(Step, lambda call: waits.approval(call.name(name, "approval"), call, options), options)

    @forgiving
    def wait(
        self,
        name: str | None = None,
        *,
        for_: waits.Awaited,
        until: datetime | None = None,
        **options: Unpack[StepOptions],
    ) -> Scope[Step]:
        """Standing still within this process. `until` is when to wake, or the deadline."""
        return self._scope(Step, lambda call: waits.wait(call.name(name, "wait"), for_, until), options)

    @forgiving
    def intent(self, contract: Contract, **revision: Unpack[revisions.Revision]) -> Step:
        """The next version of what the agent is meant to do."""
        return Step(self._mark(lambda: revisions.intent(contract, revision), revision))

    @forgiving
    def plan(self, steps: Sequence[str], **revision: Unpack[revisions.Revision]) -> Step:
        """The next version of the plan. What it `depends_on` are its premises."""
        return Step(self._mark(lambda: revisions.plan(steps, revision), revision))

    @forgiving
    def lease(
        self,
        scopes: Sequence[str] | None = None,
        *,
        id: str | None = None,
        action: Action = "grant",
        **term: Unpack[LeaseTerm],
    ) -> Lease:
        """Authority for a time. With the `id` of an earlier lease, `action` renews or revokes that one."""
        return Lease(self._mark, self._pipeline.clock, id, scopes, action, term)

    @forgiving
    def world(self, name: str, payload: object = None, **options: Unpack[knowledge.WorldOptions]) -> Step:
        """Something that happened outside the agent."""
        return Step(self._mark(lambda: knowledge.world(name, payload, options), options))

    @forgiving
    def checkpoint(
        self,
        saved: Sequence[str],
        *,
        id: str | None = None,
        trusted: bool | None = None,
        **options: Unpack[StepOptions],
    ) -> knowledge.Checkpoint:
        """The agent saved these parts of its state: `intent`, `plan`, `leases`, `effects`, and any of its own."""
        name, known_as = id or "checkpoint", id or str(uuid.uuid4())
        return knowledge.Checkpoint(
            self._mark(lambda: knowledge.checkpoint(name, known_as, saved, trusted), options), known_as
        )

    @forgiving
    def claim(self, statement: str, **options: Unpack[knowledge.ClaimOptions]) -> Step:
        """What the agent believes, with the evidence for and against."""
        return Step(self._mark(lambda: knowledge.claim(statement, options), options))

    @forgiving
    def remember(self, key: str, value: object, **options: Unpack[knowledge.MemoryOptions]) -> Step:
        """The agent wrote `value` to its memory."""
        return Step(self._mark(lambda: knowledge.memory_write(key, value, options), options))

    @forgiving
    def recall(
        self, key: str, value: T, *, written_at: datetime | None = None, **options: Unpack[knowledge.MemoryOptions]
    ) -> T:
        """The agent read `value` from its memory. Hands it back."""
        self._mark(lambda: knowledge.memory_read(key, value, written_at, options), options)
        return value

    def spend(self, amounts: Amounts) -> None:
        """Adds to what the run has used, on the current step."""
        self._measure("what was spent", lambda step: meters.spend(step, amounts))

    @forgiving
    def progress(self, **progress: Unpack[meters.Progress]) -> None:
        """How far the run has come, on the current step."""
        self._measure("progress", lambda step: meters.progress(step, progress))

    @forgiving
    def score(self, name: str, **options: Unpack[ScoreOptions]) -> None:
        """What a user or an evaluator said of a run, now or later. It is no step."""
        guard("a score", score, self._pipeline, name, options, self._home())

    @forgiving
    @contextmanager
    def calling(self, **options: Unpack[CallOptions]) -> Iterator[None]:
        """Says more about the tool calls, model calls and validations in the block."""
        outside = context.get_current()
        context.attach(context.set_value(CALL, {**current_call(), **options}, self._home()))
        inside = context.get_current()
        try:
            yield
        finally:
            if context.get_current() is inside:
                context.attach(outside)

    def _home(self) -> Context | None:
        """The context to record in, if not the caller's."""
        return None

    def _scope(
        self, handle: Callable[[OpenStep | None], Handle], describe: Callable[[Call], Spec], options: StepOptions
    ) -> Scope[Handle]:
        return Scope(self._pipeline, lambda call: labelled(describe(call), options), handle, self._home)

    def _mark(self, describe: Callable[[], Spec], options: StepOptions) -> OpenStep | None:
        return mark(self._pipeline, lambda: labelled(describe(), options), self._home())

    def _measure(self, what: str, move: Callable[[OpenStep], None]) -> None:
        if step := current_step(self._home()):
            guard(what, move, step)
        elif not self._pipeline.outbox.closed:
            warn_once(what, f"could not record {what}: no step is open")
