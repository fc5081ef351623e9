import uuid
from collections.abc import Callable, Sequence

from opentelemetry import trace

from .._causes import Edge, sweep
from .._content import well_formed
from .._guard import guard, warn_once
from .._open_step import OpenStep, current_step
from .._recent import Recent
from .._recording import mark
from .._spec import Share, Spec, StepOptions, details
from .._token import from_token
from .contract import Contract
from .meters import to_numbers
from .revisions import intent
from .values import Amounts, is_named, listed

# One trace belongs to one run. These are the run ids of the application's traces that have one.
_trace_owners: Recent[int, str] = Recent(10_000)


class RunOptions(StepOptions, total=False):
    # By default a new UUID. Everything recorded under one id is one run.
    id: str
    intent: Contract
    # The id of the run that this one repeats.
    rerun_of: str
    # The most that it may spend.
    budget: Amounts


class ResumeOptions(StepOptions, total=False):
    # The id of the checkpoint that it starts from.
    checkpoint: str
    # The resources that it looks at again, and the parts of its state that it checks again.
    reobserved: Sequence[str]
    revalidated: Sequence[str]
    # A token holds neither the run's limit nor what it has spent so far.
    budget: Amounts
    spent: Amounts


def run(name: str, version: str | None, options: RunOptions) -> Spec:
    given, contract = options.get("id"), options.get("intent")
    text = "" if given is None else well_formed(str(given))
    share = Share(text or str(uuid.uuid4()), budget=_amounts(options.get("budget")), completion=0)
    first_step = None if contract is None else lambda: intent(contract, {"by": "human"})
    return _share(name, share, details("run", version=version, rerun_of=options.get("rerun_of")), first_step)


def resume(name: str, version: str | None, token: str, options: ResumeOptions) -> Spec:
    def first_step() -> Spec:
        seen = {key: listed(options.get(key)) for key in ("reobserved", "revalidated")}
        fields = details("resume", checkpoint=options.get("checkpoint"), **seen)
        return Spec(
            "resume", "resume", attributes=fields, edges=[Edge(origin.span, "lineage", "resumes")] if origin else []
        )

    origin = from_token(token)
    if not origin:
        warn_once("token", "could not read the token to resume from, so a new run begins")
    share = Share((origin and origin.run_id) or str(uuid.uuid4()), budget=_amounts(options.get("budget")))
    share.versions.update(origin.versions if origin else {})
    share.spent.update(_amounts(options.get("spent")) or {})
    return _share(name, share, details("run", version=version), first_step)


def _amounts(given: Amounts | None) -> dict[str, float] | None:
    return None if given is None else guard("a budget", to_numbers, given)


def _share(name: str, share: Share, fields: dict[str, object], first_step: Callable[[], Spec] | None) -> Spec:
    def on_start(step: OpenStep) -> None:
        if first_step:
            mark(step.pipeline, first_step)

    outer = trace.get_current_span().get_span_context()
    root = outer.is_valid and not _claim_trace(outer.trace_id, share.run_id or "")
    return Spec(
        "run",
        name,
        attributes=fields | details("budget", limit=share.budget),
        edges=[Edge(outer, None)] if root else [],
        share=share,
        root=root,
        announce=True,
        heartbeat=True,
        on_start=on_start,
        on_result=_on_result,
        on_error=_on_error,
    )


def _on_result(step: OpenStep, _: object) -> None:
    if step.notes.get("status") == "failed":
        step.fail("run_failed", "The agent marked the run as failed.")
    _end(step, step.notes.get("parting", "completed"))


def _on_error(step: OpenStep, error: BaseException) -> None:
    cancelled = any(is_named(error, name) for name in ("CancelledError", "KeyboardInterrupt", "GeneratorExit"))
    _end(step, "cancelled" if cancelled else "failed")


def _end(step: OpenStep, fallback: object) -> None:
    step.set(details("run", status=step.notes.get("status", fallback)))
    sweep()


def _claim_trace(trace_id: int, run_id: str) -> bool:
    """False if another run has the trace."""
    around = current_step()
    nested = around.origin.run_id if around and around.origin.span.trace_id == trace_id else None
    owner = nested or _trace_owners.get(trace_id) or run_id
    _trace_owners.set(trace_id, owner)
    return owner == run_id
