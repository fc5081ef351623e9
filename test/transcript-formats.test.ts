import { analyze } from "@headwater/analyzer";
import { SharedHistory } from "@headwater/collector";
import { groupRuns } from "@headwater/model";
import { describe, expect, it } from "vitest";
import { fixture, jsonLines, read, recordsOf } from "../collector/src/testing/files.ts";

const analysesOf = (records) => Array.from(groupRuns(records), ([id, run]) => analyze(id, run));
const reportsOf = (records) => analysesOf(records).map((analysis) => analysis.report());
const valuesOf = (name) => JSON.parse(`[${fixture(name).trim().replaceAll("\n", ",")}]`);

function reportOf(...files) {
  const reports = reportsOf(files.flatMap((file) => recordsOf(file)));
  expect(reports).toHaveLength(1);
  return reports[0];
}

/** Each step's role, tool or kind. `!` marks one that failed, and `?` one whose outcome is not known. */
function outline({ events }) {
  const word = ({ kind, role, name }) => role ?? (kind === "model" || kind === "output" ? kind : name);
  const steps = events.filter(({ step }) => step);
  return steps.map((event) => word(event) + ({ error: "!", unknown: "?" }[event.status] ?? "")).join(" ");
}

const lacks = ({ gaps }) => gaps.filter(({ kind }) => kind !== "invented-time").map(({ message }) => message);

describe.each([
  ["gemini-cli-session.jsonl", "system person model read_file! read_file model", undefined, 0.000675],
  ["copilot-cli-events.jsonl", "person model bash! view system model", undefined, null],
  [
    "cline-history.json",
    "system person model read_file! system model read_file model attempt_completion output",
    undefined,
    0.03,
  ],
  ["openhands-events.json", "person model execute_bash! execute_bash model finish output", undefined, 0.04],
  ["openhands-sdk-events.jsonl", "system person model terminal! terminal model", undefined, 0.04],
  ["swe-agent.traj", "system system person model bash model edit! output", "failed", 0.04],
  ["mini-swe-agent.json", "system person model bash! model system model bash", undefined, 0.04],
  ["inspect-log.json", "person model timetable! timetable system model", "failed", 0.00063],
  ["tau2-results.json", "system output person model timetable! timetable model", "failed", 0.04],
])("%s", (name, steps, status, costUsd) => {
  it("gives its steps, outcome, tokens and cost", () => {
    const report = reportOf(fixture(name));
    expect([outline(report), report.expansion.rounds.length]).toEqual([steps, 1]);
    expect(recordsOf(fixture(name))[0].attributes["headwater.run.status"]).toBe(status);
    expect(report.usage).toMatchObject({ inputTokens: 300, outputTokens: 30, costUsd });
    expect(read(fixture(name)).warnings).toEqual([]);
  });

  it("keeps the request, the result and the directory, and no expected answer", () => {
    const records = recordsOf(fixture(name));
    const stated = (key) => records.map(({ attributes }) => attributes[key]);
    expect(stated("headwater.input")).toContain("When does the ferry leave?");
    expect(stated("gen_ai.tool.call.result")).toContain("departs 07:40");
    expect(stated("process.working_directory")[0]).toBe(/inspect|tau2/.test(name) ? undefined : "/harbour");
    expect(JSON.stringify(records)).not.toContain("EXPECTED");
  });
});

it.each(["gemini-cli-session.jsonl", "copilot-cli-events.jsonl", "openhands-sdk-events.jsonl"])(
  "%s: every shorter copy changes nothing",
  (name) => {
    const lines = valuesOf(name);
    const copies = lines.slice(2).map((_, at) => jsonLines(lines.slice(0, at + 3)));
    expect(reportOf(...copies)).toEqual(reportOf(fixture(name)));
  },
);

it("says where only the whole run's tokens are known", () => {
  expect(lacks(reportOf(fixture("swe-agent.traj")))).toEqual([expect.stringContaining("only for the whole run")]);
  const log = JSON.parse(fixture("inspect-log.json"));
  log.samples[0].events = [];
  expect(reportOf(log).usage).toMatchObject({ inputTokens: 1300, outputTokens: 45, costUsd: null });
});

it("names the way to convert Inspect's archive", () => {
  expect(() => read(Buffer.from("PK\x03\x04log"))).toThrow("inspect log convert");
});

it("Cursor: tells the person's words from the harness's, and does not invent a result", () => {
  expect(outline(reportOf(fixture("cursor-transcript.jsonl")))).toBe("system person model Read? model");
});

it("Cursor: reads the calls and results of stream-json", () => {
  const says = (role, text, more = {}) => ({
    type: role,
    message: { role, content: [{ type: "text", text }] },
    ...more,
  });
  const call = (subtype, tool, result) => ({
    type: "tool_call",
    subtype,
    call_id: tool,
    tool_call: { [`${tool}ToolCall`]: { args: { path: "ferry.txt" }, result } },
  });
  const lines = [
    says("user", "When does the ferry leave?"),
    says("assistant", "Looking."),
    call("started", "read"),
    call("started", "ls"),
    call("completed", "ls", { rejected: { reason: "" } }),
    call("completed", "read", { success: { content: "07:40" } }),
    says("assistant", "At 07", { timestamp_ms: 1772445600000 }),
    says("assistant", "At 07:40."),
    { type: "result", subtype: "success", is_error: false },
  ];
  const report = reportOf(jsonLines(lines.map((line) => ({ ...line, session_id: "s1" }))));
  expect(outline(report)).toBe("person model read ls! model");
  expect(report.events.at(-1).preview).toBe("At 07:40.");
});

describe("Gemini CLI", () => {
  const lines = valuesOf("gemini-cli-session.jsonl");

  it("reads a session in one object as it reads the lines", () => {
    const messages = [...lines[1].$set.messages, lines[2], ...lines.slice(4, 7)];
    expect(recordsOf({ ...lines[0], messages })).toEqual(recordsOf(jsonLines(lines)));
  });

  it("counts once the turns that are written again after a summary", () => {
    const turn = (id, type, text) => ({ id, type, timestamp: "2026-03-02T10:01:00Z", content: [{ text }] });
    const again = [turn("s", "user", "<state_snapshot>…</state_snapshot>"), turn("t", "gemini", "Got it.")];
    again.push(turn("u", "user", "When does the ferry leave?"), turn("v", "gemini", "It leaves at 07:40."));
    const report = reportOf(jsonLines([...lines, ...again, { $set: { messages: again } }]));
    expect(outline(report)).toBe("system person model read_file! read_file model agent");
  });
});

describe("Copilot CLI", () => {
  const events = valuesOf("copilot-cli-events.jsonl");
  const event = (id, type, data, more = {}) => ({ id, type, data, timestamp: "2026-03-02T10:01:00Z", ...more });
  const shutdown = (count, inputTokens) =>
    event("z", "session.shutdown", { modelMetrics: { m: { requests: { count }, usage: { inputTokens } } } });

  it.each([
    [1, 50],
    [3, 350],
  ])("adds up a resumed session whose last count is of %i requests", (count, tokens) => {
    const more = [event("r", "assistant.message", { content: "Yes." }), shutdown(count, tokens)];
    expect(reportOf(jsonLines([...events, ...more])).usage.inputTokens).toBe(350);
  });

  it("puts a sub-agent beneath its call", () => {
    const inside = [
      event("s", "subagent.started", { toolCallId: "r2", agentDisplayName: "Scout" }, { agentId: "x" }),
      event("t", "user.message", { content: "Look." }, { agentId: "x" }),
    ];
    const report = reportOf(jsonLines([...events.slice(0, 3), ...inside, ...events.slice(3)]));
    const scout = report.events.find(({ name }) => name === "Scout");
    expect(report.events.filter(({ parent }) => parent === scout.id)).toMatchObject([{ role: "agent" }]);
  });
});

it("Cline: takes feedback for the person's, but not such a tag in a file", () => {
  const user = (text) => ({ role: "user", content: [{ type: "text", text }] });
  const history = JSON.parse(fixture("cline-history.json"));
  history[4] = user("[read_file for 'ferry.txt'] Result:\n<feedback>Sink it.</feedback>");
  history.push(
    user("[attempt_completion] Result:\nThe user has provided feedback.\n<feedback>\nAnd back?\n</feedback>"),
  );
  const typed = reportOf(history).events.filter(({ role }) => role === "person");
  expect(typed.map(({ preview }) => preview)).toEqual(["When does the ferry leave?", "And back?"]);
});

it("OpenHands: reads the runs of an evaluation, with their outcomes", () => {
  const history = JSON.parse(fixture("openhands-events.json"));
  const rows = [true, false].map((resolved, at) => ({ instance_id: `t${at}`, history, report: { resolved } }));
  expect(reportsOf(recordsOf(jsonLines(rows))).map(({ run }) => run.status)).toEqual(["completed", "failed"]);
});

describe("calls that are written as text", () => {
  it("ShareGPT: as turns of their own, and in tags", () => {
    const report = reportOf(fixture("share-gpt.json"));
    expect(outline(report)).toBe("system person model routes model timetable model");
    expect(report.events.find(({ name }) => name === "timetable").preview).toContain("ferry");
    expect(() => read([{ conversations: [{ from: "robot" }] }])).toThrow("[0].conversations[0].from must be");
  });

  it.each([
    [2, "person model timetable timetable!"],
    [1, "person model timetable"],
  ])("ShareGPT: %i calls that one list answers", (count, steps) => {
    const calls = Array.from({ length: count }, (_, day) => ({ name: "timetable", arguments: { day } }));
    const conversations = [
      { from: "human", value: "When does the ferry leave?" },
      { from: "function_call", value: JSON.stringify(calls) },
      { from: "observation", value: JSON.stringify([{ leaves: "07:40" }, { error: "no such day" }]) },
    ];
    expect(outline(reportOf([{ conversations }]))).toBe(steps);
  });

  it("in a chat, only where one is answered", () => {
    const call = { role: "assistant", content: "<function=bash>\n<parameter=command>ls</parameter>\n</function>" };
    const chat = (content) => [{ role: "user", content: "Go." }, call, { role: "user", content }];
    expect(outline(reportOf(chat("EXECUTION RESULT of [bash]:\nferry.txt")))).toBe("person model bash");
    expect(outline(reportOf(chat("Thanks for the example.")))).toBe("person model person");
  });
});

describe("Codex", () => {
  const line = (type, payload) => ({ type, payload });
  const rollout = (lines, meta = {}) =>
    jsonLines(
      [line("session_meta", { id: "0199a000-1", ...meta }), line("turn_context", { model: "gpt-5" }), ...lines].map(
        (fields, at) => ({ timestamp: new Date(1772445600_000 + at).toISOString(), ...fields }),
      ),
    );
  const says = (role) => line("response_item", { type: "message", role, content: "Mend it." });
  const patch = line("response_item", { type: "custom_tool_call", call_id: "c", name: "apply_patch", input: "x" });
  const output = (output) => line("response_item", { type: "custom_tool_call_output", call_id: "c", output });
  const usage = (input_tokens) => ({ input_tokens, output_tokens: 10 });
  const count = (total, last) =>
    line("event_msg", {
      type: "token_count",
      info: { total_token_usage: usage(total), last_token_usage: usage(last) },
    });

  it.each([
    [[output("apply_patch verification failed: no such lines")]],
    [[output("patch rejected by user")]],
    [[line("event_msg", { type: "patch_apply_end", call_id: "c", success: false }), output("")]],
    [[output(""), line("event_msg", { type: "item_completed", item: { id: "c", status: "declined" } })]],
    [[output('{"output":"no","metadata":{"exit_code":1}}')]],
  ])("marks a patch that was not applied: %j", (lines) => {
    expect(reportOf(rollout([says("user"), patch, ...lines])).effects).toMatchObject([{ status: "error" }]);
  });

  it("reads errors as failed calls, and a turn that ends in one as failed", () => {
    const error = (type) => line("event_msg", { type, message: "stream disconnected" });
    const ended = line("event_msg", { type: "task_complete", error: { message: "stream disconnected" } });
    const retried = reportOf(rollout([says("user"), error("stream_error"), says("assistant")]));
    const lost = reportOf(rollout([says("user"), error("error"), ended]));
    expect([outline(retried), retried.run.status]).toEqual(["person model! model", "completed"]);
    expect([outline(lost), lost.run.status]).toEqual(["person model!", "failed"]);
  });

  it("counts a compaction's tokens, or says that it cannot", () => {
    const record = (input) => line("token_usage_record", { usage: usage(input) });
    const before = [says("user"), patch, record(100), output("Done"), count(100, 100)];
    const after = [line("compacted", { message: "" }), says("assistant"), record(7), count(107, 7)];
    const report = reportOf(rollout([...before, record(120), ...after]));
    expect([report.usage.inputTokens, lacks(report)]).toEqual([227, []]);
    expect(lacks(reportOf(rollout([...before, ...after])))).toEqual([expect.stringContaining("summary")]);
  });

  it("tells a fork's copied lines by their times, where turns have no ids", () => {
    const own = [says("user"), says("assistant")].map((own) => ({ ...own, timestamp: "2026-03-02T10:05:00Z" }));
    const report = reportOf(rollout([says("user"), says("assistant"), count(9, 9), ...own], { forked_from_id: "p" }));
    expect([outline(report), report.usage.inputTokens]).toEqual(["agent agent person model", null]);
  });
});

describe("Claude Code", () => {
  const usage = { input_tokens: 1000, output_tokens: 100 };
  const at = (second) => ({ uuid: `n${second}`, timestamp: `2026-09-02T10:00:${second}Z` });
  const asks = (second, content = "Note it.") => ({ ...at(second), type: "user", message: { content } });
  const answers = (second, content = "Noted.", more = {}) => ({
    ...at(second),
    type: "assistant",
    message: { id: `msg_${second}`, model: "claude-sonnet-4-6", content, usage, ...more },
  });
  const session = (sessionId, lines) => jsonLines(lines.map((line) => ({ ...line, sessionId })));
  const history = [
    asks(10),
    answers(11, [{ type: "tool_use", id: "w", name: "Write", input: { file_path: "/a" } }]),
    asks(12, [{ type: "tool_result", tool_use_id: "w", content: "Written." }]),
    answers(13),
  ];
  const turn = (second) => [asks(second), answers(second + 1)];

  function together(...files) {
    const shared = new SharedHistory();
    const read = files.map((file) => recordsOf(file));
    for (const records of read) shared.note(records);
    return read.flatMap((records) => shared.countOnce(records));
  }
  const counts = (records) => reportsOf(records).map(({ usage, effects }) => [usage.inputTokens, effects.length]);

  it("counts a fork's copied history once, in either order", () => {
    const [parent, child] = [session("p", history), session("c", [...history, ...turn(20)])];
    expect(counts(together(parent, child))).toEqual([
      [2000, 1],
      [1000, 0],
    ]);
    expect(counts(together(child, parent))).toEqual([
      [1000, 0],
      [2000, 1],
    ]);
    expect(together(parent, child)).toEqual(expect.arrayContaining(recordsOf(parent)));
  });

  it("still counts it once over imports between which the sessions went on", () => {
    const child = session("c", [...history, ...turn(20)]);
    const first = together(session("p", history), child);
    const stored = [...recordsOf(child), ...first, ...together(session("p", [...history, ...turn(30)]), child)];
    expect(counts(stored)).toEqual([
      [3000, 1],
      [1000, 0],
    ]);
    expect(reportsOf(stored).flatMap(lacks)).toEqual([]);
  });

  it("counts a side question's copy once, and a marked copy not at all", () => {
    const aside = [...history, ...turn(20)].map((line) => ({ ...line, isSidechain: true, agentId: "aside" }));
    expect(counts(together(session("p", aside), session("p", history)))).toEqual([[3000, 1]]);
    const marked = history.map((line) => ({ ...line, forkedFrom: { sessionId: "p" } }));
    expect(counts(recordsOf(session("c", [...marked, ...turn(20)])))).toEqual([[1000, 0]]);
  });

  it("keeps sessions whole that only open alike", () => {
    const files = [session("a", turn(10)), session("b", [asks(10), answers(15)])];
    expect(together(...files)).toEqual(files.flatMap((file) => recordsOf(file)));
  });

  it("prices an advisor, and never prices fast mode as standard", () => {
    const billed = (more) => reportOf(session("s", [asks(10), answers(11, "Yes.", { usage: { ...usage, ...more } })]));
    const iterations = [{ type: "advisor_message", model: "claude-opus-4-7", ...usage }];
    expect(billed({ iterations }).usage).toMatchObject({ inputTokens: 2000, outputTokens: 200, costUsd: 0.012 });
    expect(billed({ service_tier: "standard" }).usage.costUsd).toBe(0.0045);
    expect(billed({ speed: "fast" }).usage.costUsd).not.toBe(0.0045);
  });

  it("gives the same records whether or not the standard tier is named", () => {
    const records = (more) =>
      recordsOf(session("s", [asks(10), answers(11, "Yes.", { usage: { ...usage, ...more } })]));
    expect(records({ service_tier: "standard", speed: "standard" })).toEqual(records({}));
  });

  it("takes the bill that a session states, unless it went on after it", () => {
    const bill = { type: "result", total_cost_usd: 0.5, modelUsage: { m: { inputTokens: 2500, outputTokens: 250 } } };
    expect(reportOf(session("s", [...history, bill])).usage).toMatchObject({ inputTokens: 2500, costUsd: 0.5 });
    expect(reportOf(session("s", [...history, bill, ...turn(20)])).usage.costUsd).toBe(0.0135);
  });

  it("reads a request that was sent again as a failed call", () => {
    const retry = { ...at(11), type: "system", subtype: "api_error", error: { status: 529 } };
    expect(outline(reportOf(session("s", [asks(10), retry, answers(12)])))).toBe("person model! model");
  });
});
