from .._open_step import OpenStep
from .._recording import mark
from .._spec import Spec
from .chunks import joined


def round_(request: object) -> Spec:
    def on_start(step: OpenStep) -> None:
        mark(step.pipeline, lambda: Spec("input", "request", content={"headwater.input": request}))

    def on_result(step: OpenStep, reply: object) -> None:
        if reply is not None:
            mark(step.pipeline, lambda: Spec("output", "reply", content={"headwater.output": joined(reply)}))

    return Spec("round", "round", on_start=on_start, on_result=on_result)
