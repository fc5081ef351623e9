import asyncio
import uuid

from opentelemetry import trace

from .._causes import Edge, sweep
from .._open_step import OpenStep, current_step
from .._recent import Recent
from .._spec import Share, Spec, details

# One trace belongs to one run. These are the run ids of the application's traces that have one.
_trace_owners: Recent[int, str] = Recent(10_000)


def new_run_id(given: object) -> str:
    text = "" if given is None else str(given)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") or str(uuid.uuid4())


def run(name: str, share: Share) -> Spec:
    def on_result(step: OpenStep, _: object) -> None:
        if share.status == "failed":
            step.fail("run_failed", "The agent marked the run as failed.")
        end(step, "completed")

    def on_error(step: OpenStep, error: BaseException) -> None:
        cancelled = isinstance(error, asyncio.CancelledError | KeyboardInterrupt | GeneratorExit)
        end(step, "cancelled" if cancelled else "failed")

    def end(step: OpenStep, status: str) -> None:
        step.set(details("run", status=share.status or status))
        sweep()

    outer = trace.get_current_span().get_span_context()
    root = outer.is_valid and not _claim_trace(outer.trace_id, share.run_id or "")
    edges = [Edge(outer, None)] if root else []
    return Spec(
        "run",
        name,
        edges=edges,
        share=share,
        root=root,
        announce=True,
        heartbeat=True,
        on_result=on_result,
        on_error=on_error,
    )


def _claim_trace(trace_id: int, run_id: str) -> bool:
    """False if another run has the trace."""
    around = current_step()
    nested = around.origin.run_id if around and around.origin.span.trace_id == trace_id else None
    owner = nested or _trace_owners.get(trace_id) or run_id
    _trace_owners.set(trace_id, owner)
    return owner == run_id
