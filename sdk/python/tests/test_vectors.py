"""Plays the vectors that every SDK shares: see ../../vectors/README.md."""

import contextlib
import json
import re
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from opentelemetry.trace import SpanContext

from headwater._token import Origin, from_token, to_token

FOLDER = Path(__file__).parents[2] / "vectors"
FILES = {path.stem: json.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.json"))}
CASES = [case for file in FILES.values() for case in file.get("cases", []) if "calls" in case]

POSITIONAL = {"dependsOn": "cause", "tool": "name"}
WITH_BODY = ["run", "resume", "round", "attempt", "loop", "validate", "branch", "recover", "approval", "wait", "with"]


def snake(name):
    name = re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)
    return f"{name}_" if name in ("for", "from", "class") else name


def snake_keys(value):
    if isinstance(value, dict):
        return {snake(key): snake_keys(item) for key, item in value.items()}
    return [snake_keys(item) for item in value] if isinstance(value, list) else value


def in_python(name, value):
    """One argument in Python's idiom."""
    if name in ("until", "expiresAt", "occurredAt", "writtenAt"):
        return snake(name), datetime.fromisoformat(value.replace("Z", "+00:00"))
    if name == "ttlMs":
        return "ttl", timedelta(milliseconds=value)
    return snake(name), snake_keys(value) if name in ("intent", "contract") else value


class Player:
    def __init__(self, hw):
        self.hw = hw
        self.names = {}

    def fill(self, value):
        match value:
            case list():
                return [self.fill(item) for item in value]
            case {"$": name}:
                return self.names[name]
            case {"$token": name}:
                return self.names[name].token
            case {"$result": field} | {"$input": field}:
                return lambda first, *_: first[field]
            case dict():
                return {key: self.fill(item) for key, item in value.items()}
        return value

    def play(self, calls):
        for call in calls:
            thrown = type(call.get("throws", {}).get("name", "Never"), (Exception,), {})
            with contextlib.suppress(thrown):
                self.make(call, thrown)

    def make(self, call, thrown):
        def perform(*_):
            self.play(call.get("body", []))
            if "throws" in call:
                raise thrown(call["throws"]["message"])
            returned = self.fill(call.get("returns"))
            return snake_keys(returned) if word == "approval" else returned

        word, name = call["call"], call.get("as")
        target = self.names[call["on"]] if "on" in call else self.hw
        options = dict(in_python(*argument) for argument in self.fill(call.get("args", {})).items())
        if word == "token":
            self.names[name] = target.token_of(options["step"]) if options else target.token
            return
        leading = [options.pop(POSITIONAL[word])] if word in POSITIONAL else []
        made = getattr(target, "calling" if word == "with" else snake(word))(*leading, **options)
        if word in ("tool", "model"):
            self.names[name] = made(perform)(self.fill(call["input"]))
        elif word in WITH_BODY:
            with made as handle:
                self.names[name] = handle
                output = perform()
                if handle:
                    handle.set_output(output)
        else:
            self.names[name] = made


def normalise(receiver):
    spans = receiver.spans
    places = {span["spanId"]: place for place, span in enumerate(spans)}
    traces, streams = {}, {}

    def attribute(key, value):
        if key == "headwater.stream":
            return streams.setdefault(value, len(streams) + 1)
        return "<uuid>" if re.fullmatch(r"[\da-f]{8}-[\da-f-]{27}", str(value)) else value

    return [
        {
            "name": span["name"],
            "trace": traces.setdefault(span["traceId"], len(traces) + 1),
            "parent": places[span["parentSpanId"]] if span["parentSpanId"] else None,
            **({"announced": True} if receiver.announcements(span) else {}),
            **({"instant": True} if span["start"] == span["end"] else {}),
            **({"error": span["status"]["message"]} if span["status"]["code"] == 2 else {}),
            "attributes": {key: attribute(key, value) for key, value in span["attributes"].items()},
            "links": [{**link, "to": places[link["to"]]} for link in span["links"]],
        }
        for span in spans
    ]


def opened(spans):
    """JSON text is compared by what it holds. An approver's answer is the agent's own value, in its language's case."""

    def read(kind, key, value):
        if not (isinstance(value, str) and value.startswith(("{", "["))):
            return value, isinstance(value, bool)
        data = json.loads(value)
        return snake_keys(data) if (kind, key) == ("approval", "headwater.output") else data

    return [
        {**span, "attributes": {key: read(given["headwater.kind"], key, value) for key, value in given.items()}}
        for span in spans
        for given in [span["attributes"]]
    ]


def test_there_are_vectors():
    assert len(CASES) >= 22


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_gives_the_same_spans(case, make, receiver, caplog):
    hw = make(clock=lambda: datetime(2026, 1, 5, 9, tzinfo=timezone.utc), **snake_keys(case.get("options", {})))
    Player(hw).play(case["calls"])
    assert hw.shutdown()
    assert opened(normalise(receiver)) == opened(case["spans"])
    assert len(caplog.records) == case.get("warnings", 0)


@pytest.mark.parametrize("case", FILES["tokens"]["sound"], ids=lambda case: case["runId"][:20])
def test_writes_and_reads_a_token(case):
    ids = int(case["traceId"], 16), int(case["spanId"], 16)
    versions = {kind: case[kind] for kind in ("intent", "plan")}
    assert to_token(Origin(SpanContext(*ids, True), case["runId"], versions)) == case["token"]
    span, run_id, read = from_token(case["token"])
    assert ((span.trace_id, span.span_id), run_id) == (ids, case["runId"] or None)
    assert read == {kind: min(version, 255) for kind, version in versions.items()}
    assert to_token(from_token(case["withoutChecksum"])) == case["token"]
    assert not any(from_token(case["token"][:length]) for length in range(len(case["token"])))


@pytest.mark.parametrize("case", FILES["tokens"]["unsound"], ids=lambda case: case["why"])
def test_refuses_a_token(case):
    assert from_token(case["token"]) is None
