import uuid

from .._causes import Edge, resolve
from .._guard import warn_once
from .._open_step import current_step
from .._spec import Share, Spec, details


def outcome(name: str, action: object, verdict: str, score: float | None, detail: object) -> Spec:
    fields = details("outcome", verdict=verdict, score=score)
    spec = Spec("outcome", name, attributes=fields, content={"headwater.output": detail})
    origin, parent = resolve(action), current_step()
    if not origin:
        warn_once("outcome", "an outcome names no step or token that can be read, so it is recorded as a new run")
        spec.root, spec.share = True, Share(str(uuid.uuid4()))
        return spec
    spec.edges = [Edge(origin.span, "lineage", "outcome-of")]
    if not (origin.run_id and parent and origin.run_id == parent.origin.run_id):
        # It must stay out of the trace of whatever run reports it. An action outside any run is found by its trace.
        spec.root, spec.share = True, Share(origin.run_id, origin.versions)
        spec.trace_id = None if origin.run_id else origin.span.trace_id
    return spec
