"""Checked by mypy, not run. In strict mode an ignore that is not needed is an error."""

from collections.abc import AsyncIterator

from typing_extensions import assert_type

from headwater import Headwater, Run

hw = Headwater(service="typed")


@hw.tool
def find(order: str) -> int:
    return 1


@hw.tool("refund", effect="irreversible", idempotency_key=lambda order, amount: order)
async def refund(order: str, *, amount: float) -> bool:
    return True


@hw.model("small")
async def stream(prompt: str) -> AsyncIterator[str]:
    yield prompt


async def main() -> str:
    async with hw.run("job", intent={"non_goals": ["redesign"]}) as run:
        assert_type(run, Run)
        assert_type(find("A-1"), int)
        assert_type(await refund("A-1", amount=1), bool)
        assert_type(stream("Hi"), AsyncIterator[str])
        assert_type(run.recall("key", 1.5), float)
        find(1)  # type: ignore[arg-type]
        await refund("A-1")  # type: ignore[call-arg]
        hw.tool("pay", effect="final")  # type: ignore[call-overload]
        run.attempt("pay", depend_on=[])  # type: ignore[call-arg]
        return run.token
