import dataclasses
import enum
import io
import json
import threading
import uuid
from collections import namedtuple
from datetime import date
from decimal import Decimal
from pathlib import PurePosixPath

import pydantic
import pytest

from headwater._content import MAX_CHARACTERS, text_of


@dataclasses.dataclass(slots=True)
class Order:
    id: str
    key: str = dataclasses.field(default="secret", repr=False)


class Customer(pydantic.BaseModel, extra="allow"):
    since: date
    password: pydantic.SecretStr
    token: str = pydantic.Field("secret", exclude=True)


class Plain:
    def __init__(self):
        self.total, self._private = 1, 2

    @property
    def lazy(self):
        raise SystemExit


class HostileRepr:
    def __repr__(self):
        raise SystemExit


class HostileStr:
    def __str__(self):
        raise RuntimeError


class HostileEverything:
    def __getattribute__(self, name):
        raise RuntimeError

    __eq__ = __hash__ = __bool__ = __getattribute__


class Client:
    def __init__(self):
        self.api_key = "secret"

    def __enter__(self): ...

    def __exit__(self, *_): ...


circular = {"items": []}
circular["items"].append(circular)
twice = [1]

VALUES = [
    (Order("A-1"), {"id": "A-1"}),
    (Customer(since="2026-01-05", password="x", tier=2), {"since": "2026-01-05", "password": "**********", "tier": 2}),
    (Plain(), {"total": 1}),
    (namedtuple("Point", "x y")(1, 2), {"x": 1, "y": 2}),
    (enum.Enum("Colour", {"RED": "red"}, type=str).RED, "red"),
    ([Decimal("120.50"), uuid.UUID(int=0), PurePosixPath("/a")], ["120.50", str(uuid.UUID(int=0)), "/a"]),
    ({1: {2}, (3, 4): None}, {"1": [2], "[3,4]": None}),
    ([2**64, float("nan"), float("-inf")], [str(2**64), "NaN", "-Infinity"]),
    (10**5000, "[unreadable]"),
    (b"\xff" * 9, "[9 bytes]"),
    ("\ud800\0", "\ud800\0"),
    (circular, {"items": ["[circular]"]}),
    ([twice, twice], [[1], [1]]),
    (KeyError("gone"), {"name": "KeyError", "message": "'gone'"}),
    (io.StringIO("unread"), "[not yet available]"),
    ([Client(), threading.Lock(), Plain], ["[Client]", "[lock]", "[type]"]),
    (HostileRepr(), "[HostileRepr]"),
    (HostileStr(), "[unreadable]"),
]


@pytest.mark.parametrize(("value", "recorded"), VALUES, ids=range(len(VALUES)))
def test_records_an_odd_value(value, recorded, hw, receiver, caplog):
    given = [value]
    assert hw.tool("echo")(lambda value: value)(given) is given
    hw.flush()
    assert json.loads(receiver.named("echo")["attributes"]["gen_ai.tool.call.result"]) == [recorded]
    assert caplog.text == ""


@pytest.mark.parametrize("word", ["tool", "model", "validate", "approval", "attempt", "run", "round"])
def test_a_value_that_raises_at_every_touch_comes_through(word, hw, receiver):
    value = HostileEverything()
    assert getattr(hw, word)("echo")(lambda value: value)(value) is value
    hw.flush()
    assert receiver.spans


def test_a_huge_value_is_cut_and_the_span_says_so(hw, receiver):
    hw.tool("read")(lambda: "x" * (5 * MAX_CHARACTERS))()
    hw.flush()
    attributes = receiver.named("read")["attributes"]
    assert attributes["gen_ai.tool.call.result"] == "x" * (MAX_CHARACTERS - 8) + "[cut]"
    assert attributes["headwater.cut"] == '[{"key":"gen_ai.tool.call.result"}]'


def test_depth_width_and_repetition_are_bounded():
    deep, doubled = [], [0]
    for _ in range(5000):
        deep = [deep]
    for _ in range(60):
        doubled = [doubled, doubled]
    for value in (deep, doubled, range(10**30)):
        text = text_of(value)
        assert "[cut]" in text and len(text) < 2 * MAX_CHARACTERS


def test_reads_a_client_s_request_and_reply(hw, receiver):
    class Reply(pydantic.BaseModel):
        choices: list
        usage: dict

    call = {"id": "call_1", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    reply = Reply(
        choices=[
            {"finish_reason": "tool_calls", "message": {"role": "assistant", "content": None, "tool_calls": [call]}}
        ],
        usage={"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}},
    )
    answer = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "call_0", "content": "ok"}]}
    hw.model("small")(lambda **_: reply)(model="small", system="Be brief", messages=[answer], api_key="secret")
    hw.flush()
    attributes = receiver.named("small")["attributes"]
    assert [
        json.loads(attributes[f"gen_ai.{key}"]) for key in ("system_instructions", "input.messages", "output.messages")
    ] == [
        [{"type": "text", "content": "Be brief"}],
        [{"role": "user", "parts": [{"type": "tool_call_response", "id": "call_0", "response": "ok"}]}],
        [
            {
                "role": "assistant",
                "parts": [{"type": "tool_call", "id": "call_1", "name": "find", "arguments": "{}"}],
                "finish_reason": "tool_call",
            }
        ],
    ]
    counts = [attributes[f"gen_ai.usage.{key}_tokens"] for key in ("input", "output", "cache_read.input")]
    assert (counts, "secret" in receiver.bodies[0]) == ([9, 2, 4], False)


def test_ordinary_arguments_are_recorded_whatever_they_are_called(hw, receiver):
    class Context:
        def __init__(self):
            self.gift = True

    @hw.tool
    def ship(context, config, runtime): ...

    ship(Context(), {"configurable": {}, "callbacks": []}, runtime=3)
    hw.flush()
    sent = '{"context":{"gift":true},"config":{"configurable":{},"callbacks":[]},"runtime":3}'
    assert receiver.named("ship")["attributes"]["gen_ai.tool.call.arguments"] == sent
