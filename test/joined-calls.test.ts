import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { bareLog, DEFAULT_LIMITS, groupRuns } from "@headwater/model";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { GrowingRun } from "../analyzer/src/link/growing-run.ts";
import { MARKER } from "../cli/src/files/read-runs.ts";
import { SealLog } from "../server/src/audit/seal-log.ts";
import { intakeOf } from "../server/src/intake.ts";
import { erase } from "../server/src/privacy/erase.ts";
import { rulesEditor } from "../server/src/privacy/rules.ts";
import { jsonRows, select } from "../store/src/engine/engine.ts";
import { kinUnder } from "../store/src/runs/joined-calls.ts";
import { stamp, summarise } from "../store/src/testing/samples.ts";
import { temporaryEngine } from "../store/src/testing/temporary-store.ts";
import { bareCall, bareCalls, refundChat, says, user, uses } from "./support/bare-calls.ts";
import { otlpRequest, otlpSpan, toolSpan } from "./support/spans.ts";

const recordsOf = (spans) =>
  readTraceFile({ name: "a.json", bytes: Buffer.from(otlpRequest(spans)) }, DEFAULT_LIMITS).batches.flatMap(
    ({ records }) => records,
  );

/** A letter for each call, which is the same for the calls of one run. */
function runsOf(conversations, logs = []) {
  const runs = [...groupRuns([...recordsOf(conversations.flat()), ...logs], MARKER).values()];
  const letter = ({ traceId }) =>
    "abcdefghijklmnop"[runs.findIndex((run) => run.some((one) => one.traceId === traceId))];
  return conversations.map((calls) => calls.map(letter).join("")).join(" ");
}

const SCRIPTED = { ids: ["call_1", "call_2"] };
const GREETING = [user("Hello"), says("Hello! How can I help?")];
const EXAMPLE = [user("Refund order A-0."), ...uses("refund", { order: "A-0" }, "ok"), says("Done.")];
const both = (make) => ["A-1", "B-2"].map((order, at) => make(order, at));

/** A recorded run, and users whose prompts quote it under other instructions. */
const quoting = (example, orders, optionsOf = () => ({})) => [
  bareCalls(example, { at: -60, ...optionsOf("staff") }),
  ...orders.map((order, at) => {
    const { request, attributes } = optionsOf(order);
    const sent = (history) => [{ role: "system", content: "Do as in the example." }, ...example, ...history];
    return bareCalls(refundChat(order, { request }).slice(0, 4), { at, sent, attributes });
  }),
];
const named = (id) => ({ attributes: { "user.id": id } });
const withClock = (history) => [{ role: "system", content: `It is 9:${10 + history.length}.` }, ...history];

const CASES = {
  "a copied example under other instructions": [quoting(EXAMPLE, ["A-1", "B-2", "C-3"]), "aa bb cc dd"],
  "a copied example of several turns": [
    quoting([...EXAMPLE, user("Thanks."), says("Bye.")], ["A-1", "B-2"]),
    "aaa bb cc",
  ],
  "a copied example and one other user": [quoting(EXAMPLE, ["A-1"], named), "aa bb"],
  "a copied example of nobody's, and users who say the same": [
    quoting(EXAMPLE, ["A-1", "B-2"], (id) => (id === "staff" ? {} : { ...named(id), request: "Refund me." })),
    "aa bb cc",
  ],
  "a copied example, and users who open alike": [
    quoting(EXAMPLE, ["A-1", "B-2"], () => ({ request: "Refund me." })),
    "aa bb cc",
  ],
  "the time in the system prompt": [
    [bareCalls([...EXAMPLE, ...["a", "b", "c"].flatMap((word) => [user(word), says(word)])], { sent: withClock })],
    "aaaaa",
  ],
  "two conversations at once": [both((order, at) => bareCalls(refundChat(order), { at })), "aaaaa bbbbb"],
  "the same opening words": [
    both((order, at) => bareCalls(refundChat(order, { request: "Refund me." }), { at })),
    "aaaaa bbbbb",
  ],
  "the same words throughout": [both((_, at) => bareCalls(refundChat("A-1"), { at })), "aaaaa bbbbb"],
  "a canned reply": [both((order, at) => bareCalls([...GREETING, ...refundChat(order)], { at })), "abbbbb cddddd"],
  "a canned reply whose call was lost for one user": [
    both((order, at) => bareCalls([...GREETING, ...refundChat(order)], { at }).slice(at)),
    "abbbbb ccccc",
  ],
  "a greeting that only one user got": [[bareCalls([...GREETING, ...refundChat("A-1")])], "aaaaaa"],
  "a canned reply to users who are named": [
    both((order, at) => bareCalls([...GREETING, ...refundChat(order)], { at, attributes: { "user.id": order } })),
    "aaaaaa bbbbbb",
  ],
  "first calls that nothing follows": [both((_, at) => bareCalls(GREETING, { at })), "a b"],
  "examples in the prompt": [
    both((order, at) => bareCalls(refundChat(order), { at, sent: (history) => [...EXAMPLE, ...history] })),
    "aaaaa bbbbb",
  ],
  "examples that were copied from a recorded run": [
    [
      bareCalls(EXAMPLE, { at: -60 }),
      ...both((order, at) => bareCalls(refundChat(order), { at, sent: (history) => [...EXAMPLE, ...history] })),
    ],
    "aa bbbbb ccccc",
  ],
  "scripted ids": [both((order, at) => bareCalls(refundChat(order, SCRIPTED), { at })), "aaaaa bbbbb"],
  "long ids that repeat": [
    both((order, at) => bareCalls(refundChat(order, { ids: ["call_8f3a91c2", "call_77b0e4d1"] }), { at })),
    "aaaaa bbbbb",
  ],
  "scripted ids and the same opening words": [
    both((order, at) => bareCalls(refundChat(order, { ...SCRIPTED, request: "Refund me." }), { at })),
    "abbbb cdddd",
  ],
  "a history that is trimmed": [[bareCalls(refundChat("A-1"), { sent: (history) => history.slice(-4) })], "aaaaa"],
  "a history that is summarised": [
    [bareCalls(refundChat("A-1"), { sent: (all) => (all.length > 4 ? [user("So far: A-1."), ...all.slice(5)] : all) })],
    "aabbb",
  ],
  "a call that was lost": [[bareCalls(refundChat("A-1")).toSpliced(2, 1)], "aaaa"],
  "a session id": [
    both((order, at) => bareCalls(refundChat(order), { at, attributes: { "session.id": "shared" } })),
    "aaaaa aaaaa",
  ],
  "content that is off": [
    [[0, 2].map((at) => otlpSpan({ at, attributes: { "openinference.span.kind": "LLM" } }))],
    "ab",
  ],
  "content that is masked": [[bareCalls([user, says, user, says].map((make) => make("__REDACTED__")))], "ab"],
};

describe("model calls with no root span", () => {
  test.each(Object.entries(CASES))("%s", (_, [conversations, expected]) => {
    expect(runsOf(conversations)).toBe(expected);
  });

  test("the marks of two conversations do not show that they hold the same message", () => {
    const [mine, theirs] = both((order) =>
      recordsOf(
        bareCalls([user(order), ...uses("get_order", {}, order), user("Yes."), says("Done.")], named("kim")),
      ).flatMap((record) => MARKER(record).match(/[0-9a-f]{20}/g)),
    );
    expect(mine.filter((digest) => theirs.includes(digest))).toEqual([]);
  });

  test("a retry stays in its conversation, whether the first try failed or was thrown away", () => {
    const chat = refundChat("A-1");
    const tries = [undefined, says("Pardon?")].map((reply) => bareCall(chat.slice(0, 3), reply, 5));
    expect(runsOf([bareCalls(chat), tries])).toBe("aaaaa aa");
  });

  test("the Responses API's id of the previous response", () => {
    const chain = (name, at) =>
      [0, 1, 2].map((turn) =>
        bareCall([user("Go on.")], undefined, at + 2 * turn, {
          "output.value": JSON.stringify({ id: `resp_${name}${turn}`, object: "response", output: [says("Done.")] }),
          "llm.invocation_parameters": JSON.stringify(turn ? { previous_response_id: `resp_${name}${turn - 1}` } : {}),
        }),
      );
    expect(runsOf(both(chain))).toBe("aaa bbb");
  });

  test("a result alone, where the provider keeps the history, and a tool's own span go by the call's id", () => {
    const [asks, result] = uses("refund", { order: "A-1" }, "ok");
    const attributes = { "gen_ai.tool.call.id": result.tool_call_id };
    const spans = [
      bareCall([user("Refund A-1.")], asks, 0),
      toolSpan("refund", { order: "A-1" }, "ok", { at: 2, attributes }),
      bareCall([result], says("Done."), 4),
    ];
    expect(runsOf([spans])).toBe("aaa");
    expect(analyze("run", recordsOf(spans)).summary()).toMatchObject({ status: "completed", counts: { effects: 1 } });
    expect(analyze("run", recordsOf(spans.slice(0, 2))).summary().status).toBe("unknown");
  });

  test("messages that are log records", () => {
    const logs = [];
    const repliesOf = (messages) => messages.filter(({ role }) => role === "assistant");
    const calls = (chat, example = []) => {
      const replies = repliesOf(chat);
      return replies.map((message, at) => {
        const span = otlpSpan({ at: example.length + at, attributes: { "gen_ai.operation.name": "chat" } });
        const log = (name, body) => logs.push({ ...bareLog(span.traceId), spanId: span.spanId, name, body });
        for (const earlier of [...repliesOf(example), ...replies.slice(0, at)])
          log("gen_ai.assistant.message", earlier);
        log("gen_ai.choice", { index: 0, message });
        return span;
      });
    };
    expect(
      runsOf(
        both((order) => calls(refundChat(order))),
        logs,
      ),
    ).toBe("aaaaa bbbbb");
    logs.length = 0;
    const quoted = [calls(EXAMPLE), ...both((order) => calls(refundChat(order), EXAMPLE))];
    expect(runsOf(quoted, logs)).toBe("ab ccccc ddddd");
  });

  describe("calls that the first prompt holds", () => {
    const chat = [...refundChat("A-1"), user("Bye."), says("Goodbye.")];
    const calls = bareCalls(chat);
    const countsOf = (spans) => analyze("run", recordsOf(spans)).summary().counts;

    test("are no effects of a conversation's later part", () => {
      const title = bareCall([...chat.slice(0, 8), user("Give this chat a title.")], says("A refund"), 15);
      expect(runsOf([calls, [title]])).toBe("aaaabb c");
      expect(countsOf(calls.slice(0, 4))).toMatchObject({ effects: 1, findings: 0 });
      expect(countsOf(calls.slice(4))).toMatchObject({ effects: 0, findings: 0 });
    });

    test.each([
      ["after the answer", 8],
      ["straight after the result", 7],
    ])("are no effects of a lone call for a title %s, and a gap says so", (_, length) => {
      const title = bareCall([...chat.slice(0, length), user("Give this chat a title.")], says("A refund"), 15);
      const { effects, findings, gaps, events } = analyze("run", recordsOf([title])).report();
      expect({ effects, findings }).toEqual({ effects: [], findings: [] });
      const refund = events.findLast(({ kind }) => kind === "tool");
      expect(refund.name).toMatch(/refund/);
      expect(gaps.find(({ kind }) => kind === "made-earlier").events).toContain(refund.id);
    });

    test("stay effects where it goes on from their result", () => {
      expect(countsOf(calls.slice(3)).effects).toBe(1);
    });

    test("are read alike as the run grows", () => {
      const growing = new GrowingRun({ tail: 1 });
      const [first, second] = recordsOf(calls.slice(4));
      const effects = [[first, { ...bareLog(first.traceId), spanId: first.spanId }], [second]].map(
        (records) => growing.add(records).steps.filter(({ effect }) => effect).length,
      );
      expect(effects).toEqual([0, 0]);
    });
  });

  test("the run has its first call's id, counts one refund, and says that it is inferred", () => {
    const calls = bareCalls(refundChat("A-1"));
    const [[id, records]] = groupRuns(recordsOf(calls.toReversed()), MARKER);
    expect(id).toBe(calls[0].traceId);
    const analysis = analyze(id, records);
    expect(analysis.summary().counts).toMatchObject({
      rounds: 3,
      modelCalls: 5,
      toolCalls: 2,
      effects: 1,
      findings: 0,
    });
    // The notice of an erasure names the run too, but only as it was inferred.
    const notice = { ...bareLog(calls[4].traceId), name: "headwater.erasure", attributes: { "headwater.run.id": id } };
    for (const all of [records, [...records, notice]])
      expect(
        analyze(id, all)
          .report()
          .gaps.map(({ kind }) => kind),
      ).toContain("joined-by-history");
  });
});

describe("a run with no root", () => {
  const statuses = (spans) =>
    [0, 3_600_000].map((silenceMs) => analyze("run", recordsOf(spans), { silenceMs }).summary().status);
  const calls = bareCalls(refundChat("A-1"));

  test("is completed by a final answer, and never while a tool is asked for", () => {
    expect(statuses(calls.slice(0, 4))).toEqual(["completed", "completed"]);
    expect(statuses(calls.slice(0, 3))).toEqual(["running", "unknown"]);
  });

  test.each([
    ["llm.invocation_parameters", { tool_choice: { type: "function", function: { name: "Person" } } }, "completed"],
    ["llm.invocation_parameters", { function_call: { name: "Person" } }, "completed"],
    ["input.value", { messages: [user("Kim, 41")], tool_choice: { type: "tool", name: "Person" } }, "completed"],
    ["ai.prompt.toolChoice", { type: "tool", toolName: "Person" }, "completed"],
    ["llm.invocation_parameters", { tool_choice: "required" }, "unknown"],
  ])("that ends on a tool call, with %s %j, is %s", (key, request, status) => {
    const [reply] = uses("Person", { name: "Kim", age: 41 }, "");
    expect(statuses([bareCall([user("Kim, 41")], reply, 0, { [key]: JSON.stringify(request) })])[1]).toBe(status);
  });

  test("is not completed while its spans wait for one, unless they are a server's or one agent's", () => {
    const orphan = { ...calls[1], parentSpanId: "1".repeat(16) };
    expect(statuses([orphan])).toEqual(["running", "unknown"]);
    const agent = otlpSpan({ parentSpanId: orphan.parentSpanId, attributes: { "openinference.span.kind": "AGENT" } });
    expect(statuses([agent, { ...calls[1], traceId: agent.traceId, parentSpanId: agent.spanId }])).toEqual([
      "running",
      "completed",
    ]);
    expect(statuses([agent, { ...orphan, traceId: agent.traceId }])).toEqual(["running", "unknown"]);
    expect(statuses([{ ...orphan, kind: 2 }])).toEqual(["running", "completed"]);
  });
});

describe("in a store", () => {
  const db = temporaryEngine();
  const tracesByRun = (runs) => Object.fromEntries(runs.map(([id, traceIds]) => [id, traceIds.toSorted()]));

  test("the runs that each write touches lead to those of a file, in any order and batches", async () => {
    const names = [
      "a canned reply",
      "examples that were copied from a recorded run",
      "a history that is trimmed",
      "a copied example, and users who open alike",
    ];
    const arrivals = fc
      .constantFrom(...names.map((name) => recordsOf(CASES[name][0].flat())))
      .chain((records) => fc.shuffledSubarray(records, { minLength: records.length }));
    const property = fc.asyncProperty(arrivals, fc.integer({ min: 2, max: 4 }), async (records, size) => {
      const store = await db.open();
      const listed = new Map();
      for (let at = 0; at < records.length; at += size) {
        const batch = records.slice(at, at + size);
        await store.write(intakeOf(store).prepare(batch));
        const touched = (await store.runsTouchedBy(batch.map(({ traceId }) => traceId))).map(({ runId }) => runId);
        for (const id of touched) listed.delete(id);
        for (const run of await store.findRuns([...new Set(touched)])) listed.set(run.id, run.traceIds);
        const inFile = [...groupRuns(records.slice(0, at + size), MARKER)];
        expect(tracesByRun([...listed])).toEqual(
          tracesByRun(inFile.map(([id, run]) => [id, run.map(({ traceId }) => traceId)])),
        );
      }
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 3) });
  });

  test("a second user's canned reply parts the first user's call from its run", async () => {
    const store = await db.open();
    const [mine, [theirs]] = CASES["a canned reply"][0];
    await store.write(intakeOf(store).prepare(recordsOf(mine)));
    expect((await store.resolveRun(mine[5].traceId)).id).toBe(mine[0].traceId);
    await store.write(intakeOf(store).prepare(recordsOf([theirs])));
    const touched = new Set((await store.runsTouchedBy([theirs.traceId])).map(({ runId }) => runId));
    const sizes = (await store.findRuns([...touched])).map(({ records }) => records);
    expect(sizes.sort()).toEqual([1, 1, 5]);
  });

  test("an erasure or a hold by a run's id reaches the calls that have since been parted from it", async () => {
    const store = await db.open();
    const [mine, theirs] = CASES["a canned reply"][0];
    const run = mine[0].traceId;
    await store.write(intakeOf(store).prepare(recordsOf(mine)));
    await summarise(store, run);
    await store.write(intakeOf(store).prepare(recordsOf(theirs)));
    const parts = { intake: intakeOf(store), sealLog: new SealLog(store, []), announce: async () => {} };
    expect(await erase(parts, { run }, "kim")).toMatchObject({ content: 6, runIds: [run, mine[1].traceId].sort() });
    const hold = await rulesEditor(store, parts.sealLog, "kim").hold(run, "Case 114");
    expect(hold.traceIds.toSorted()).toEqual(mine.map(({ traceId }) => traceId).sort());
  });

  test("a mark that is filed without end is read only in part, and hides no other", async () => {
    const { project } = await db.open();
    const filed = (key, length) =>
      Array.from({ length }, (_, at) => ({ project, key, trace_id: key + at, written_at: 1 }));
    await db.engine.insert(
      "trace_keys",
      jsonRows([filed(">a", 1), filed(">b", 5000), filed(">c", 1), filed("<c", 1)].flat()),
    );
    const kin = await kinUnder({ engine: db.engine, project }, ["c", "b", "a"], new Set());
    expect(kin).toEqual({ traceIds: [">a0", ">c0", "<c0"], crowded: ["b"] });
  });

  test("a late call that ends a fork retires the run that the fork had made", async () => {
    const store = await db.open();
    const chat = refundChat("A-1");
    const [first, second] = bareCalls(chat, { sent: withClock });
    const asks = uses("get_order", {}, "ok");
    const [late, after] = bareCalls([...chat.slice(0, 3), user("Wait."), ...asks, says("Done.")], { at: 20 }).slice(1);
    const other = bareCall(withClock([...chat.slice(0, 3), user("Stop.")]), says("Stopped."), 40);
    await store.write(intakeOf(store).prepare(recordsOf([first, second, after, other])));
    expect((await store.resolveRun(other.traceId)).id).toBe(other.traceId);
    // With its own earlier words trimmed, it shows no fork.
    const trimmed = { ...bareCall(chat.slice(1, 3), asks[0], 28), traceId: late.traceId };
    await store.write(intakeOf(store).prepare(recordsOf([trimmed])));
    expect((await store.resolveRun(other.traceId)).id).toBe(first.traceId);
    expect((await store.runsTouchedBy([late.traceId])).map(({ runId }) => runId)).toContain(other.traceId);
  });

  test("a call that was stored without marks is the same record when it comes again", async () => {
    const store = await db.open();
    const records = recordsOf(bareCalls(refundChat("A-1")));
    const traceIds = records.map(({ traceId }) => traceId);
    await store.put(records);
    const again = intakeOf(store).prepare(records);
    expect(await store.unheld(again)).toEqual([]);
    await store.write(again);
    const { value } = await store.hashes.of(traceIds, "all").next();
    expect(value.records.map(({ authentic }) => authentic)).toEqual(Array(5).fill(true));
    expect(await store.findRuns(traceIds)).toHaveLength(5);
  });

  test("a crash that leaves a call in two summaries is made good", async () => {
    const store = await db.open();
    const [first, second] = recordsOf(bareCalls(refundChat("A-1")));
    for (const record of [second, first]) {
      await store.write(intakeOf(store).prepare([record]));
      await summarise(store, record.traceId);
    }
    expect((await store.findBacklog(stamp(1))).traceIds).toEqual([second.traceId]);
  });

  test("each erasure of a later call takes the run's summary, and only a whole one takes its marks", async () => {
    const store = await db.open();
    const records = recordsOf(bareCalls(refundChat("A-1")));
    const [runId, last] = [records[0].traceId, records[4].traceId];
    const rows = (sql) => select(db.engine, `${sql} AND project = {project:String}`, { project: store.project });
    await store.write(intakeOf(store).prepare(records));
    for (const [level, traces] of [
      [1, 5],
      [2, 4],
    ]) {
      await summarise(store, runId);
      await store.eraser.erase(await store.eraser.plan([last], () => level), []);
      await expect.poll(store.eraser.isDeleting, { timeout: 30_000 }).toBe(false);
      expect(await rows("SELECT run_id FROM runs WHERE true")).toEqual([]);
      expect((await store.resolveRun(runId)).traceIds).toHaveLength(traces);
      expect(await store.hashes.hidden([runId, last])).toEqual([]);
    }
    const keys = await rows(`SELECT DISTINCT key FROM trace_keys WHERE trace_id = '${last}'`);
    expect(keys.map(({ key }) => key).sort()).toEqual([runId, last].sort());
  });
});
