"""What only a whole process shows: its exit, a fork, and the global provider."""

import os
import socket

import pytest


def streams(records):
    numbers = {}
    for record in records:
        numbers.setdefault(record["attributes"]["headwater.stream"], []).append(
            record["attributes"]["headwater.sequence"]
        )
    return sorted(sorted(each) for each in numbers.values())


@pytest.mark.parametrize(
    ("ending", "code", "status"),
    [
        ("pass", 0, "completed"),
        ("raise SystemExit(0)", 0, "completed"),
        ("raise SystemExit(3)", 3, "failed"),
        ("1 / 0", 1, "failed"),
    ],
)
def test_delivers_at_exit(ending, code, status, script, receiver):
    done = script(f"import atexit\natexit.register(hw.claim, 'late')\nwith hw.run('job'): {ending}")
    assert (done.returncode, "headwater" in done.stderr.split("Traceback")[0]) == (code, False)
    assert receiver.named("job")["attributes"]["headwater.run.status"] == status
    assert receiver.named("claim")


def test_delivers_when_the_script_exits_on_sigterm(script, receiver):
    code = """
        import signal, sys
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        hw.claim("last")
        signal.raise_signal(signal.SIGTERM)
    """
    assert script(code).returncode == 143
    assert receiver.named("claim")


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_exits_with_one_warning_when_nothing_answers(listening, script):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
        url = f"http://name:secret@127.0.0.1:{server.getsockname()[1]}"
        done = script("import time\nwith hw.run('job'): time.sleep(0.3)\nprint('done')", HEADWATER_URL=url)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "done\n", 1)
    assert "could not send spans to http://127.0.0.1" in done.stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("spooled", [False, True])
def test_a_forked_child_sends_its_own_steps_once(spooled, script, receiver, tmp_path):
    code = """
        import multiprocessing, os, sys
        with hw.run("job"):
            hw.remember("before", 1)
            worker = multiprocessing.get_context("fork").Process(target=hw.remember, args=("worker", 1))
            worker.start()
            worker.join()
            if os.fork() == 0:
                hw.remember("child", 1)
                sys.exit(1)
            os.wait()
            hw.remember("after", 1)
    """
    assert script(code, HEADWATER_SPOOL=str(tmp_path / "spool") if spooled else "").returncode == 0
    assert receiver.parents() == {"job": None, "before": "job", "worker": "job", "child": "job", "after": "job"}
    records = receiver.records
    if spooled:
        # Processes share a spool with no locks, so two of them may deliver the very same record.
        records = [record for place, record in enumerate(records) if record not in records[:place]]
    assert streams(records) == [[1], [1], [1, 2, 3, 4]]
    assert receiver.named("job")["attributes"]["headwater.run.status"] == "completed"


def test_brings_libraries_along_where_there_is_no_provider(script, receiver):
    code = """
        from opentelemetry import trace
        tracer = trace.get_tracer("library")
        with hw.run("job"), tracer.start_as_current_span("call", attributes={f"key.{n}": n for n in range(300)}):
            hw.claim("inside")
    """
    assert script(code).stderr == ""
    assert receiver.parents() == {"job": None, "call": "job", "claim": "call"}
    assert len(receiver.named("call")["attributes"]) == 300


def test_works_beside_a_provider_and_keeps_what_its_limit_drops(script, receiver):
    code = """
        from opentelemetry import trace
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import SimpleSpanProcessor
        from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
        provider, exporter = TracerProvider(), InMemorySpanExporter()
        provider.add_span_processor(SimpleSpanProcessor(exporter))
        provider.add_span_processor(hw.span_processor())
        trace.set_tracer_provider(provider)
        with trace.get_tracer("library").start_as_current_span("request", attributes={"first": 1}) as span:
            with hw.run("one"), hw.run("two"):
                span.set_attributes({f"key.{n}": n for n in range(300)})
                span.set_attribute("last", [1])
        provider.shutdown()
        hw.claim("still recording")
        print([(span.name, len(span.attributes)) for span in exporter.get_finished_spans()])
    """
    assert script(code).stdout == "[('request', 128)]\n"
    assert receiver.parents() == {"request": None, "one": "request", "two": None, "claim": None}
    request = receiver.named("request")
    assert (len(request["attributes"]), request["droppedAttributesCount"]) == (302, 0)
    assert receiver.named("two")["links"] == [{"to": receiver.named("one")["spanId"]}]


def test_the_application_s_settings_do_not_reach_it(script, receiver):
    code = """
        from opentelemetry import context, trace
        unsampled = trace.NonRecordingSpan(trace.SpanContext(1, 1, is_remote=True))
        context.attach(trace.set_span_in_context(unsampled))
        with hw.run("job"): hw.claim("a long statement")
    """
    settings = {
        "TRACES_SAMPLER": "always_off",
        "SDK_DISABLED": "true",
        "SERVICE_NAME": "other",
        "ATTRIBUTE_COUNT_LIMIT": "1",
        "ATTRIBUTE_VALUE_LENGTH_LIMIT": "2",
    }
    assert script(code, **{f"OTEL_{name}": value for name, value in settings.items()}).stderr == ""
    assert receiver.named("claim")["attributes"]["headwater.input"] == "a long statement"


def test_leaves_a_seeded_random_alone(script, receiver):
    code = """
        import random
        random.seed(1)
        state = random.getstate()
        with hw.run("job"): print(random.getstate() == state)
    """
    assert [script(code).stdout for _ in range(2)] == ["True\n"] * 2
    assert len({span["traceId"] for span in receiver.spans}) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs getrusage")
def test_memory_stays_bounded_while_headwater_is_down(script, receiver):
    receiver.status = 500
    code = """
        import os, resource, sys
        look = hw.tool("look")(lambda n: {"page": str(n).ljust(40_000, "x")})
        with hw.run("job"):
            for round in range(2):
                for n in range(5000): look(n)
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
                print(peak / (2**20 if sys.platform == "darwin" else 2**10))
    """
    done = script(code)
    # Each round records 200 MB.
    first, second = map(float, done.stdout.split())
    assert second < first + 30
    assert done.stderr.count("older spans are being dropped") == 1


def test_delivery_imports_nothing_that_a_fork_could_interrupt(script):
    code = """
        import sys
        before = set(sys.modules)
        hw.claim("sent")
        print(hw.flush(), set(sys.modules) - before)
    """
    assert script(code).stdout == "True set()\n"
