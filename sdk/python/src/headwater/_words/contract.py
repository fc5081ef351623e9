from collections.abc import Sequence
from typing import TypedDict

from typing_extensions import NotRequired

from .._content import to_data

_Scalar = str | float | bool


class Match(TypedDict, total=False):
    """Picks out actions. All given parts must hold; `*` in a pattern stands for any text."""

    tool: str | Sequence[str]
    resource: str | Sequence[str]
    # An argument's name or JSON Pointer, which the comparisons apply to.
    argument: str
    equals: _Scalar | Sequence[_Scalar]
    above: float
    below: float
    # The argument's running total over the matching actions; with no argument, their count.
    total_above: float


class Rule(TypedDict):
    name: str
    when: Match
    by: NotRequired[str]


class Contract(TypedDict, total=False):
    """What an agent is meant to do, and may do. A rule in words alone is a record for people."""

    goals: Sequence[str]
    non_goals: Sequence[str | Rule]
    # Each matches the actions that break it.
    constraints: Sequence[str | Rule]
    # The scopes that the agent holds without a lease.
    authority: Sequence[str]
    # Decisions reserved for a human; `by` names which one.
    human_decisions: Sequence[str | Rule]
    # Who or what may be affected.
    subjects: Sequence[str]


_WIRE_NAMES = {"non_goals": "nonGoals", "human_decisions": "humanDecisions", "total_above": "totalAbove"}


def to_wire(contract: Contract) -> object:
    return _renamed(to_data(contract))


def _renamed(value: object) -> object:
    if isinstance(value, dict):
        return {_WIRE_NAMES.get(key, key): _renamed(item) for key, item in value.items() if item is not None}
    return [_renamed(item) for item in value] if isinstance(value, list) else value
