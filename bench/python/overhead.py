"""The cost of one recorded call, beside a plain OpenTelemetry span with the same attributes.

    sdk/python/.venv/bin/python bench/python/overhead.py

Both sides export to a sink in another process: the plain one through the stock batch processor and OTLP exporter.
"""

import json
import multiprocessing
import statistics
import tempfile
import time
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from headwater import Headwater

CALLS = 1000
ROUNDS = 15
HISTORY = [
    {"role": ["user", "assistant"][turn % 2], "content": "The parcel left on Monday and has not arrived yet. " * 4}
    for turn in range(8)
]


def answer(order_id, amount):
    items = [{"sku": f"SKU-{1000 + line}", "quantity": line, "price": 19.95 * line} for line in (1, 2, 3)]
    customer = {"name": "Test Customer", "email": "customer@example.com"}
    return {"order_id": order_id, "status": "shipped", "customer": customer, "items": items}


def complete(messages):
    return {
        "role": "assistant",
        "content": "I have asked the carrier.",
        "usage": {"input_tokens": 420, "output_tokens": 12},
    }


def sdk_calls(hw):
    find, chat = hw.tool("find")(answer), hw.model("small", provider="bench")(complete)
    refund = hw.tool("refund", effect="irreversible", idempotency_key=lambda order_id, amount: order_id)(answer)
    return {
        "tool": lambda n: find(f"ORD-{n}", 120.5),
        "model": lambda n: chat(HISTORY),
        "effect": lambda n: refund(f"ORD-{n}", 120.5),
    }


def plain_calls(tracer):
    """One span for each call, where the SDK sends an effect's announcement as well."""
    ids = {"headwater.run.id": str(uuid.uuid4()), "headwater.stream": str(uuid.uuid4())}

    def tool(name, n, **effect):
        arguments = {"order_id": f"ORD-{n}", "amount": 120.5}
        attributes = {"headwater.kind": "tool", "headwater.name": name, "headwater.sequence": n, **ids, **effect}
        attributes |= {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
        attributes["gen_ai.tool.call.arguments"] = json.dumps(arguments)
        with tracer.start_as_current_span(f"execute_tool {name}", attributes=attributes) as span:
            span.set_attribute("gen_ai.tool.call.result", json.dumps(answer(**arguments)))

    def message(said):
        return {"role": said["role"], "parts": [{"type": "text", "content": said["content"]}]}

    def model(n):
        attributes = {"headwater.kind": "model", "headwater.name": "small", "headwater.sequence": n, **ids}
        attributes |= {
            "gen_ai.operation.name": "chat",
            "gen_ai.request.model": "small",
            "gen_ai.provider.name": "bench",
        }
        attributes["gen_ai.input.messages"] = json.dumps([message(said) for said in HISTORY])
        with tracer.start_as_current_span("chat small", attributes=attributes) as span:
            reply = complete(HISTORY)
            span.set_attribute("gen_ai.output.messages", json.dumps([{**message(reply), "finish_reason": "stop"}]))
            span.set_attributes({f"gen_ai.usage.{name}": count for name, count in reply["usage"].items()})

    def effect(n):
        tool(
            "refund",
            n,
            **{"headwater.effect.reversibility": "irreversible", "headwater.effect.idempotency_key": f"ORD-{n}"},
        )

    return {"tool": lambda n: tool("find", n), "model": model, "effect": effect}


class Sink(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


def measure(call, around, flush):
    """Microseconds of CPU for one call: on the agent's thread, and in the whole process until it is delivered."""
    with around:
        thread, process = time.thread_time(), time.process_time()
        for n in range(CALLS):
            call(n)
        thread = time.thread_time() - thread
    assert flush()
    return thread / CALLS * 1e6, (time.process_time() - process) / CALLS * 1e6


def main(url, spool):
    provider = TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{url}/v1/traces")))
    tracer = provider.get_tracer("bench")
    setups = {"default": {}, "hashed": {"capture": "hashed", "hash_key": "bench"}, "spool": {"spool": spool}}
    print("| Setup | Call | Thread: plain, SDK (µs) | Ratio | Process: plain, SDK (µs) | Ratio |")
    print("|---|---|---|---|---|---|")
    for setup, options in setups.items():
        hw = Headwater("bench", url=url, **options)
        for (name, plain), recorded in zip(plain_calls(tracer).items(), sdk_calls(hw).values(), strict=True):
            rounds = [
                measure(plain, tracer.start_as_current_span("job"), provider.force_flush)
                + measure(recorded, hw.run("job"), hw.flush)
                for _ in range(ROUNDS if setup == "default" else 3)
            ]
            medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
            cells = [
                f"{base:.0f}, {sdk:.0f} | {sdk / base:.2f}" for base, sdk in zip(medians[:2], medians[2:], strict=True)
            ]
            print(f"| {setup} | {name} | {' | '.join(cells)} |")
        hw.shutdown()


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 0), Sink)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        main(f"http://127.0.0.1:{server.server_port}", folder)
