"""Decorated functions of each kind behave as they did, and nest rightly."""

import asyncio
import contextvars
import gc
import inspect
import json
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest


def attribute(receiver, name, key):
    return receiver.named(name)["attributes"].get(key)


def result_of(receiver, name):
    return attribute(receiver, name, "gen_ai.tool.call.result")


def test_keeps_what_frameworks_read_from_a_function(hw):
    def plain(order: str, amount: float = 1) -> int:
        """Pays."""

    async def coroutine(): ...

    def generator():
        yield

    async def async_generator():
        yield

    checks = [inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction, inspect.signature]
    for fn in (plain, coroutine, generator, async_generator):
        wrapped = hw.tool(fn)
        assert [check(wrapped) for check in checks] == [check(fn) for check in checks]
        assert (wrapped.__name__, wrapped.__doc__) == (fn.__name__, fn.__doc__)


@pytest.mark.parametrize(
    "error", [ValueError("no"), KeyboardInterrupt(), SystemExit(3), StopIteration(), asyncio.CancelledError()]
)
def test_the_very_error_comes_through(error, hw, receiver):
    @hw.tool
    def fail():
        raise error

    with pytest.raises(type(error)) as caught, hw.run("job"):
        fail()
    assert caught.value is error
    assert (error.__context__, hw.current()) == (None, None)
    hw.flush()
    assert attribute(receiver, "fail", "error.type") == type(error).__name__
    cancelled = isinstance(error, KeyboardInterrupt | asyncio.CancelledError)
    assert attribute(receiver, "job", "headwater.run.status") == ("cancelled" if cancelled else "failed")


def test_arguments_are_recorded_by_name_and_options_see_them_in_one_way(hw, receiver):
    class Shop:
        @hw.tool(effect="irreversible", idempotency_key=lambda _, o, a: o, writes=lambda paid, _, o, a: [f"{o}/{a}"])
        def refund(self, order, amount=5):
            return amount

        @hw.tool(input=lambda context, order: {"order": order})
        @staticmethod
        def look(context, order): ...

    assert Shop().refund(order=12) == 5
    Shop().look("a password", 13)
    hw.flush()
    assert attribute(receiver, "refund", "gen_ai.tool.call.arguments") == '{"order":12}'
    assert attribute(receiver, "refund", "headwater.effect.idempotency_key") == "12"
    assert attribute(receiver, "refund", "headwater.writes") == '[{"id":"12/5"}]'
    assert attribute(receiver, "look", "gen_ai.tool.call.arguments") == '{"order":13}'


def test_a_block_is_a_call_too(hw, receiver):
    with hw.tool("pay", input={"order": "A-1"}, target=lambda given: given["order"], call_id="call_1") as call:
        assert call.set_output("paid") == "paid"
    hw.flush()
    keys = ["gen_ai.tool.call.arguments", "headwater.effect.target", "gen_ai.tool.call.id", "gen_ai.tool.call.result"]
    assert [attribute(receiver, "pay", key) for key in keys] == ['{"order":"A-1"}', "A-1", "call_1", "paid"]


def test_nests_under_gather(hw, receiver):
    shared = hw.attempt("shared")

    async def lane(n):
        async with hw.branch(f"lane {n}"), shared:
            await asyncio.sleep(0.003 * n)
            await hw.tool(f"call {n}")(lambda: asyncio.sleep(0.001, n))()

    @hw.run()
    async def job():
        await asyncio.gather(*map(lane, range(4)))

    asyncio.run(job())
    hw.flush()
    spans = {span["spanId"]: span for span in receiver.spans}
    for n in range(4):
        call = receiver.named(f"call {n}")
        attempt = spans[call["parentSpanId"]]
        assert attempt["parentSpanId"] == receiver.named(f"lane {n}")["spanId"]
        assert (result_of(receiver, f"call {n}"), attempt["end"] > call["end"]) == (str(n), True)


def test_threads_nest_by_a_copied_context_or_by_the_run_s_own_words(hw, receiver):
    look = hw.tool("look")(lambda: None)

    def work():
        with run.attempt("lost"):
            run.spend({"usd": 1})
            for _ in range(50):
                look()
        return hw.current()

    with hw.run("job") as run, hw.loop("pass"), ThreadPoolExecutor(4) as pool:
        pool.submit(contextvars.copy_context().run, hw.claim, "copied").result()
        assert [future.result() for future in [pool.submit(work) for _ in range(8)]] == [None] * 8
    hw.flush()
    assert receiver.parents() == {"job": None, "pass": "job", "claim": "pass", "lost": "job", "look": "lost"}
    numbers = sorted(record["attributes"]["headwater.sequence"] for record in receiver.records)
    assert numbers == list(range(1, 413))


def test_a_generator_keeps_its_context_to_itself(hw, receiver):
    @hw.tool
    def pages():
        with hw.attempt("inner"):
            sent = yield {"page": 1}
            hw.remember("inside", sent)
            try:
                yield {"page": sent}
            except KeyError:
                yield {"page": 3}

    with hw.run("job"):
        reader = pages()
        next(reader)
        hw.remember("between", 1)
        assert reader.send(2) == {"page": 2}
        assert reader.throw(KeyError()) == {"page": 3}
        assert list(reader) == []
    hw.flush()
    assert receiver.parents() == {"job": None, "pages": "job", "inner": "pages", "inside": "inner", "between": "job"}
    assert json.loads(result_of(receiver, "pages")) == [{"page": 1}, {"page": 2}, {"page": 3}]


def test_a_generator_s_return_value_and_error_come_through(hw, receiver):
    @hw.tool
    def counted():
        yield 1
        return "done"

    @hw.tool
    def broken():
        yield (yield from counted())
        raise KeyError("gone")

    seen = []
    with pytest.raises(KeyError):
        seen.extend(broken())
    hw.flush()
    assert (seen, result_of(receiver, "counted")) == ([1, "done"], "done")
    assert attribute(receiver, "broken", "error.type") == "KeyError"


def test_an_async_generator_may_be_read_by_several_tasks_or_left_open(hw, receiver, caplog):
    cleaned = []

    async def words(name):
        try:
            for word in ("one ", "two"):
                hw.remember(f"{name} {word}", 1)
                yield word
        finally:
            await asyncio.sleep(0)
            cleaned.append(name)

    async def main():
        with hw.run("job"):
            whole = hw.tool("whole")(words)("whole")
            while await asyncio.ensure_future(anext(whole, None)):
                pass
            left.append(hw.tool("left")(words)("left"))
            await anext(left[0])
            hw.claim("after")

    left = []
    asyncio.run(main())
    hw.flush()
    assert (cleaned, caplog.text) == (["whole", "left"], "")
    assert receiver.parents().items() >= {"whole two": "whole", "left one ": "left", "claim": "job"}.items()
    assert (result_of(receiver, "whole"), result_of(receiver, "left")) == ('["one ","two"]', '["one "]')
    assert (attribute(receiver, "left", "headwater.status"), receiver.named("left")["status"]["code"]) == ("unknown", 0)


def test_a_block_left_open_by_a_plain_generator_does_not_disturb_a_later_run(hw, receiver, caplog):
    def leaky():
        with hw.attempt("left open"):
            yield

    with hw.run("first"):
        reader = leaky()
        next(reader)
    with hw.run("second"):
        reader.close()
        hw.claim("here")
    hw.flush()
    assert receiver.parents() == {"first": None, "left open": "first", "second": None, "claim": "second"}
    assert caplog.text == ""


def test_a_returned_iterator_is_passed_on_unread(hw, receiver):
    assert list(hw.tool("rows")(lambda: iter([1, 2]))()) == [1, 2]
    hw.flush()
    assert attribute(receiver, "rows", "headwater.status") == "unknown"


def test_a_decorated_run_reaches_its_handle(hw, receiver):
    @hw.run()
    def job():
        with hw.attempt("ask"):
            return hw.current_run().suspend("an answer", for_="human")

    with hw.resume(job()) as run:
        hw.flush()
    assert attribute(receiver, "job", "headwater.run.status") == "waiting"
    assert attribute(receiver, "job", "headwater.run.id") == run.id


def test_an_equal_or_reused_object_is_no_cause(hw, receiver):
    make, use = hw.tool("make")(lambda: {"ok": True}), hw.tool("use")(lambda value: None)
    with hw.run("job"):
        for _ in range(100):
            make()
            use({"ok": True})
        use(hw.tool("count")(lambda: 7)())
    hw.flush()
    assert [span for span in receiver.spans if span["links"]] == []


def test_results_are_not_kept_alive(hw):
    class Page: ...

    wrap = hw.tool("wrap")(lambda page: {"page": page})
    alive = weakref.WeakSet()
    with hw.run("job"):
        for _ in range(500):
            alive.add(wrap(Page())["page"])
        assert len(alive) < 50
    gc.collect()
    assert len(alive) == 0


def test_bad_options_cost_only_themselves(hw, receiver):
    with hw.run(7, id="\ud800", budget=5, depends_on=[object(), "text"], tags="one") as run:
        assert hw.tool("pay", target=lambda: 1 / 0, reads=[5], effect="partial")(lambda: "paid")() == "paid"
        hw.lease("deploy", ttl=5)
        hw.spend({"usd": "much"})
        hw.progress(checklist=[1])
        with hw.recover("mend", of=None), hw.validate(verdict=lambda _: 1 / 0):
            pass
        assert run.token and run.url.endswith("/runs/%EF%BF%BD")
    hw.flush()
    assert list(receiver.parents()) == ["7", "pay", "lease", "mend", "validation"]
    assert attribute(receiver, "lease", "headwater.lease.scopes") == '["deploy"]'
    assert attribute(receiver, "validation", "headwater.validation.verdict") == "inconclusive"


def test_functions_go_on_working_after_shutdown(hw, receiver):
    hw.shutdown()
    with hw.run("job") as run, run.branch("b") as branch:
        branch.abandon()
        assert list(hw.tool("look")(lambda: (yield 1))()) == [1]
        assert run.handoff("night", passed=[]) == ""
    assert hw.flush() and receiver.records == []


def test_an_error_names_the_innermost_call_that_raised_it(hw, receiver):
    deploy = hw.tool("deploy")(lambda: 1 / 0)
    with hw.run("job"):
        try:
            hw.attempt("try")(deploy)()
        except ZeroDivisionError as error:
            with hw.recover("retry", of=error):
                pass
    hw.flush()
    assert [link["to"] for link in receiver.named("retry")["links"]] == [receiver.named("deploy")["spanId"]]


def test_a_streamed_reply_is_put_together(hw, receiver):
    @hw.model("small")
    def chat(prompt):
        yield {"choices": [{"index": 0, "delta": {"content": "On "}}], "usage": None}
        for piece in [{"id": "c1", "function": {"name": "find", "arguments": "{"}}, {"function": {"arguments": "}"}}]:
            yield {"choices": [{"index": 0, "delta": {"content": None, "tool_calls": [{"index": 0, **piece}]}}]}
        yield {"choices": [], "usage": {"prompt_tokens": 3, "completion_tokens": 2}}

    @hw.round()
    def answer(request):
        yield from ("On " for _ in zip(chat(request), "ab", strict=False))
        yield "it."

    assert "".join(answer("Find it")) == "On On it."
    list(hw.model("large")(chat.__wrapped__)("Again"))
    hw.flush()
    call = {"type": "tool_call", "id": "c1", "name": "find", "arguments": "{}"}
    assert json.loads(attribute(receiver, "large", "gen_ai.output.messages"))[0]["parts"] == [
        {"type": "text", "content": "On "},
        call,
    ]
    assert attribute(receiver, "large", "gen_ai.usage.input_tokens") == 3
    assert attribute(receiver, "small", "headwater.status") == "unknown"
    assert (attribute(receiver, "request", "headwater.input"), attribute(receiver, "reply", "headwater.output")) == (
        "Find it",
        "On On it.",
    )


@pytest.mark.parametrize("word", ["run", "round", "attempt", "loop", "validate", "branch", "approval", "model", "tool"])
def test_a_decorator_may_lack_its_parentheses(word, hw, receiver):
    assert getattr(hw, word)(lambda n: n + 1)(1) == 2
    hw.flush()
    assert receiver.spans


def test_a_misspelt_option_is_named(hw, caplog):
    assert hw.tool("pay", efect="irreversible", target="ledger")(lambda: "paid")() == "paid"
    assert caplog.messages == ["headwater: tool has no option efect, so it was left out"]


@pytest.mark.parametrize("run_id", ["..", "x" * 201])
def test_a_url_names_the_trace_if_it_may_not_carry_the_id(hw, run_id):
    with hw.run("odd", id=run_id) as run:
        assert len(run.url.rpartition("/runs/")[2]) == 32
