import re
from typing import TypedDict

from opentelemetry import trace
from opentelemetry.context import Context

from .._causes import resolve
from .._content import text_of, well_formed
from .._open_step import Attributes, current_step
from .._pipeline import Pipeline

_TRACE_ID = re.compile("(?!0{32})[0-9a-f]{32}")


class ScoreOptions(TypedDict, total=False):
    # From 0, the worst, to 1, or whether it was good. False and anything under 0.5 is low.
    score: float | bool
    # A number on any other scale. It is never taken to be low.
    value: float
    label: str
    explanation: str
    # The run's id, or one of its trace ids. By default, the run that the calling code is in.
    run: str
    # The one step that it is about, in place of `run`.
    step: object


def score(pipeline: Pipeline, name: str, options: ScoreOptions, home: Context | None) -> None:
    """It takes no sequence number, since it is no part of the run, and so could leave no hole."""
    words = {"name": name, "score.label": options.get("label"), "explanation": options.get("explanation")}
    figures = {"headwater.score": options.get("score"), "gen_ai.evaluation.score.value": options.get("value")}
    attributes: Attributes = {
        **{f"gen_ai.evaluation.{key}": text_of(text) for key, text in words.items() if text is not None},
        **{key: _plain(figure) for key, figure in figures.items() if figure is not None},
    }

    parent, trace_id = Context(), None
    step, run = options.get("step"), options.get("run")
    if step is not None:
        if not (origin := resolve(step)):
            raise ValueError("its step is not a step, a token or the very object that a step returned")
        parent = trace.set_span_in_context(trace.NonRecordingSpan(origin.span), parent)
    elif run is None:
        current = current_step(home)
        around = current.origin.span if current else trace.get_current_span().get_span_context()
        if not around.is_valid:
            raise ValueError("it names no run, and none is open")
        trace_id = around.trace_id
    elif run == "":
        raise ValueError("its run's id is empty")
    elif _TRACE_ID.fullmatch(str(run)):
        # A trace that names no run goes by its own id, so this also finds a run whose id only looks like a trace's.
        trace_id = int(str(run), 16)
    else:
        attributes["headwater.run.id"] = well_formed(str(run))

    now = pipeline.clock.now_ns()
    pipeline.ids.next_trace_id = trace_id
    pipeline.tracer.start_span("gen_ai.evaluation.result", parent, attributes=attributes, start_time=now).end(now)


def _plain(figure: float) -> float:
    """OpenTelemetry would drop a NumPy scalar or a Decimal."""
    return figure if isinstance(figure, int) else float(figure)
