import json
import re
from pathlib import Path

import pytest
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import Link

from headwater._capture.conceal import conceal
from headwater._capture.hasher import Hasher
from headwater._capture.shapes import shape_of
from headwater._capture.structure import structure_of_attributes

ROOT = Path(__file__).parents[3]
VECTORS = json.loads((ROOT / "sdk/vectors/capture.json").read_text("utf-8"))
HASHER = Hasher(VECTORS["key"])


@pytest.mark.parametrize("case", VECTORS["texts"])
def test_hashes_a_text_as_every_sdk_does(case):
    assert HASHER.text(case["text"]) == case["hashed"]


@pytest.mark.parametrize("case", VECTORS["attributes"], ids=lambda case: case["key"])
def test_conceals_an_attribute_as_every_sdk_does(case):
    key, value = case["key"], case["value"]
    shape = shape_of(key)
    structure = structure_of_attributes({key: value}).get(key)
    for mode in ("hashed", "none"):
        sent = value if structure is value else shape and conceal(key, value, shape, mode, HASHER)
        assert (sent or structure) == case[mode]


def tell_secrets(hw):
    @hw.tool(effect="irreversible", target="zebrafish", idempotency_key=lambda card: card)
    def pay(card):
        raise ValueError(f"zebrafish {card}")

    with hw.run("job", intent={"goals": ["zebrafish"]}, goal="zebrafish"), hw.round("zebrafish") as round:
        hw.model("small")(lambda messages: "zebrafish")([{"role": "user", "content": "zebrafish"}])
        hw.remember("zebrafish", {"pet": "zebrafish"})
        with pytest.raises(ValueError):
            pay("4111111111111111")
        round.set_output("zebrafish")
    assert hw.flush()


@pytest.mark.parametrize("mode", ["hashed", "none", "hased"])
def test_no_content_reaches_the_wire_or_the_spool(mode, make, receiver, tmp_path):
    receiver.status = 404
    hw = make(capture=mode, hash_key="key", spool=tmp_path)
    with pytest.raises(AssertionError):
        tell_secrets(hw)
    on_disk = "".join(file.read_text() for file in tmp_path.iterdir())
    receiver.status = 200
    assert hw.flush()
    for text in (on_disk, "".join(receiver.bodies)):
        assert "execute_tool pay" in text
        assert not re.search("zebrafish|4111111", text)
    assert {span["attributes"]["headwater.capture"] for span in receiver.records} == {mode.replace("hased", "none")}


def test_the_environment_sets_the_mode_and_key(make, receiver, monkeypatch):
    monkeypatch.setenv("HEADWATER_CAPTURE", "hashed")
    monkeypatch.setenv("HEADWATER_HASH_KEY", VECTORS["key"])
    tell_secrets(make())
    assert receiver.named("reply")["attributes"]["headwater.output"] == HASHER.text("zebrafish")


def test_a_library_s_span_is_concealed_for_headwater_alone(make, receiver):
    hw, provider, exporter = make(capture="none"), TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    provider.add_span_processor(hw.span_processor())
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    attributes = {"input.value": "zebrafish", "llm.prompts": ["zebrafish"], "llm.model_name": "small"}
    with pytest.raises(KeyError), provider.get_tracer("lib").start_as_current_span("call", attributes=attributes):
        raise KeyError("zebrafish")
    hw.flush()
    assert receiver.named("call")["attributes"] == {"llm.model_name": "small", "headwater.capture": "none"}
    assert "zebrafish" not in receiver.bodies[0]
    assert exporter.get_finished_spans()[0].attributes["input.value"] == "zebrafish"


def scrubbed(value, place):
    return None if "zebrafish" in place.field else str(value).replace("zebrafish", "[pet]")


@pytest.mark.parametrize("options", [{"capture": "none"}, {"capture": "hashed"}, {"redact": scrubbed}])
def test_what_is_not_known_to_be_structure_stays_in_the_process(options, make, receiver):
    hw, secret = make(hash_key="key", **options), "my zebrafish, aged 3"
    unknown = {"app.pet": secret, "pets.zebrafish": 1, "gen_ai.tool.call.id": secret}
    provider = TracerProvider(resource=Resource({**unknown, "service.name": "shop"}), shutdown_on_exit=False)
    provider.add_span_processor(hw.span_processor())
    with hw.run(secret, tags=[secret]), hw.approval(secret, scopes=[secret], actor="zebrafish"):
        tracer = provider.get_tracer(secret)
        with tracer.start_as_current_span(f"SELECT '{secret}'", attributes=unknown) as span:
            span.add_event(secret, unknown)
            tracer.start_span(secret, links=[Link(span.get_span_context(), unknown)]).end()
    assert hw.flush()
    assert len(receiver.spans) == 4
    assert '"shop"' in "".join(receiver.bodies)
    assert "zebrafish" not in "".join(receiver.bodies)


def test_the_hook_changes_a_copy(make, receiver):
    places = []

    def redact(value, place):
        places.append((place.kind, place.name, place.field))
        value.pop("card", None)
        return value

    hw = make(redact=redact)
    assert hw.tool("pay")(lambda card, amount: {"card": card})("4111", 5) == {"card": "4111"}
    hw.flush()
    assert receiver.named("pay")["attributes"]["gen_ai.tool.call.arguments"] == '{"amount":5}'
    assert [place for place in places if place[0] != "resource"] == [
        ("tool", "pay", "gen_ai.tool.call.arguments"),
        ("tool", "pay", "gen_ai.tool.call.result"),
    ]


def raises(value, _):
    raise ValueError(value)


async def is_async(value, _):
    return value


@pytest.mark.parametrize("hook", [raises, is_async, lambda *_: None, "not a function"])
def test_a_hook_that_fails_lets_nothing_out(hook, make, receiver, caplog):
    tell_secrets(make(redact=hook))
    assert "zebrafish" not in "".join(receiver.bodies) + caplog.text
    assert receiver.named("pay")["attributes"]["headwater.capture"] == "none"


def test_a_hook_may_call_a_tool(make, receiver):
    hw = make(redact=lambda value, _: scrub(value))
    scrub = hw.tool("scrub")(lambda value: "clean")
    hw.claim("zebrafish")
    hw.flush()
    assert receiver.named("claim")["attributes"]["headwater.input"] == "clean"
    assert "zebrafish" not in receiver.bodies[0]
