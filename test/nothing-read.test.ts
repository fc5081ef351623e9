import { analyze, follow } from "@headwater/analyzer";
import { isHandshake, ONLY_HANDSHAKE } from "@headwater/model";
import { describe, expect, test } from "vitest";
import { withoutHandshakes } from "../cli/src/files/handshakes.ts";
import { pickRun } from "../cli/src/files/trace-files.ts";
import { reportStory } from "../cli/src/stories/report.ts";
import { recordsOf } from "../collector/src/testing/files.ts";

/** The first is the root of the rest. */
function trace(...spans) {
  const idOf = (at) => `${at + 1}`.padStart(16, "a");
  return recordsOf(
    spans.map((span, at) => ({
      traceId: "ab".repeat(16),
      spanId: idOf(at),
      parentSpanId: at > 0 ? idOf(0) : undefined,
      startTime: 1767225600 + at,
      endTime: 1767225660,
      ...span,
    })),
  );
}

const root = { name: "answer", scope: { name: "acme.tracer" }, attributes: { "acme.step": "agent" } };
const foreign = { name: "think {n}", attributes: { "acme.given": "kettles", "url.full": "x" } };
const tool = { name: "refund", attributes: { "gen_ai.tool.name": "refund" } };
const mcp = (method, more = {}) => ({ name: method, attributes: { "mcp.method.name": method }, ...more });
const post = { name: "POST", attributes: { "http.request.method": "POST" } };

describe("a run from which no step could be read", () => {
  test("is not completed, and says what it holds", () => {
    const analysis = analyze("run", trace(root, foreign));
    const { status, headline } = analysis.summary();
    expect(status).toBe("unknown");
    expect(headline).toContain(
      '2 records. Names: "answer" and "think { n }". Scopes: acme.tracer. Attributes: acme.* and url.*.',
    );
    expect(analysis.report().gaps).toEqual([{ kind: "nothing-read", message: headline, events: [] }]);
  });

  test("opens its story with that, and does not say that nothing was changed", () => {
    const report = analyze("run", trace(root)).report();
    const lines = reportStory(report, { command: (name) => name }).flat();
    expect(lines.map(({ text }) => text)).toEqual(['Run "answer": unknown', report.gaps[0].message]);
  });

  test("has still failed if its root did", () => {
    const { run, gaps } = analyze("run", trace({ ...root, status: "ERROR" })).report();
    expect([run.status, gaps[0].kind]).toEqual(["failed", "nothing-read"]);
  });

  test("loses its gap when a step comes", () => {
    const records = trace(root, foreign, foreign, foreign, tool);
    const add = follow("run", { tail: 1 });
    const gaps = records.map((record) =>
      add([record])
        .report()
        .gaps.some(({ kind }) => kind === "nothing-read"),
    );
    expect(gaps).toEqual([true, true, true, true, false]);
  });

  test("is completed if our SDK declared it, and nothing else is in it", () => {
    const run = { name: "idle", attributes: { "headwater.kind": "run" } };
    expect([trace(run), trace(run, foreign)].map((records) => analyze("run", records).described.status)).toEqual([
      "completed",
      "unknown",
    ]);
  });
});

describe("an MCP handshake", () => {
  test.each([
    [true, [mcp("initialize"), post, mcp("notifications/initialized")]],
    [true, [post, mcp("resources/templates/list"), mcp("ping")]],
    [true, [{ name: "mcp.client.session" }, { name: "initialize.mcp" }, { name: "MCP send tools/list" }]],
    [false, [mcp("initialize"), mcp("tools/call")]],
    [false, [mcp("initialize", { status: "ERROR" })]],
    [false, [root, mcp("tools/list")]],
    [false, [{ name: "initialize" }]],
    [false, [post]],
  ])("is %s of %j", (expected, spans) => {
    expect(isHandshake(trace(...spans))).toBe(expected);
  });

  const [greeting, real] = [mcp("initialize"), tool].map((span) => ({
    id: span.name,
    records: trace(span),
    files: [],
  }));

  test("says that it is one", () => {
    expect(analyze("run", greeting.records).summary()).toMatchObject({ status: "unknown", headline: ONLY_HANDSHAKE });
  });

  test("is left out of a file's runs, unless there is nothing else", async () => {
    const told = [];
    const kept = async (...runs) => {
      const ids = [];
      for await (const { id } of withoutHandshakes(runs, { tell: (note) => told.push(note) })) ids.push(id);
      return ids;
    };
    expect([await kept(greeting, real, greeting), await kept(greeting)]).toEqual([["refund"], ["initialize"]]);
    expect(told).toEqual(["note: left out 2 MCP handshakes."]);
    expect(pickRun("f.json", [greeting, real], undefined, "--run")).toBe(real);
  });
});
