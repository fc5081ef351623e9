"""Budget and progress: running figures of the run, noted on the step that moves them."""

import math
from collections.abc import Sequence
from typing import TypedDict

from typing_extensions import NotRequired

from .._open_step import OpenStep
from .._spec import details
from .values import Amounts


class ChecklistItem(TypedDict):
    item: str
    done: bool
    weight: NotRequired[float]


class Progress(TypedDict, total=False):
    """Shares run from 0 to 1."""

    # By default, the weighted share of the checklist that is done.
    completion: float
    checklist: Sequence[ChecklistItem]
    risk_removed: float
    options_opened: float


def to_numbers(amounts: Amounts) -> dict[str, float]:
    """Money often comes as a `Decimal`, which would otherwise be written as text."""
    numbers = {unit: float(amount) for unit, amount in amounts.items()}
    for unit, number in numbers.items():
        if not math.isfinite(number):
            raise ValueError(f"the amount of {unit} is not a number")
    return numbers


def spend(step: OpenStep, amounts: Amounts) -> None:
    numbers, spent = to_numbers(amounts), step.share.spent
    # A step may move a figure several times. Its `before` is from the first.
    before = step.notes.setdefault("spent", dict(spent))
    for unit, number in numbers.items():
        spent[unit] += number
    step.set(details("budget", limit=step.share.budget, before=before, after=dict(spent)))


def progress(step: OpenStep, given: Progress) -> None:
    checklist, after = given.get("checklist"), given.get("completion")
    if after is None and checklist:
        after = _share_done(checklist)
    before = None
    if after is not None:
        before = step.notes.setdefault("completion", step.share.completion)
        step.share.completion = after
    others = {name: given.get(name) for name in ("checklist", "risk_removed", "options_opened")}
    step.set(details("progress", before=before, after=after, **others))


def _share_done(checklist: Sequence[ChecklistItem]) -> float | None:
    total = sum(item.get("weight", 1) for item in checklist)
    return sum(item.get("weight", 1) for item in checklist if item["done"]) / total if total > 0 else None
