import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { blocksFor } from "../docs/pages.ts";
import { startService } from "../support/service.ts";
import { sourceOf, startExample } from "./examples.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService({ args: ["--grpc-port", "off"] });
});
afterAll(() => service.stop());

const DECORATED = [
  ["def find_order(", "@hw.tool\ndef find_order("],
  ["def refund(", '@hw.tool(effect="irreversible")\ndef refund('],
];

const LANGGRAPH_JS = {
  name: "LangGraph.js",
  file: "typescript/langgraph.ts",
  pauses: true,
  wrapped: [
    ["tool(findOrder,", 'tool(hw.tool("find_order", findOrder),'],
    ["tool(refundIfApproved,", 'tool(hw.tool("refund", refundIfApproved, { effect: "irreversible" }),'],
  ],
  inNode: [
    ["tool(refundIfApproved,", "tool(refundOrder,"],
    [
      '.addNode("tools", new ToolNode(tools))',
      `.addNode("tools", async (state) => {
      if (state.messages.length > 2) interrupt("Refund?");
      return new ToolNode(tools).invoke(state);
    })`,
    ],
  ],
  noRun: [
    ['hw.run({ name: "refund", id: thread }, () => graph.invoke(input, config))', "graph.invoke(input, config)"],
    [
      "const thread =",
      `const { trace } = await import("@opentelemetry/api");
      const { TracerProvider } = await import("@opentelemetry/sdk-trace");
      trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [hw.spanProcessor()] }));
      const thread =`,
    ],
  ],
};

const LANGGRAPH = {
  name: "LangGraph",
  file: "python/langgraph_agent.py",
  pauses: true,
  wrapped: DECORATED,
  inNode: [
    ['interrupt(f"Refund {order_id}?") != "yes"', "False"],
    [
      "graph = (",
      `def run_tools(state):
    if len(state["messages"]) > 2:
        interrupt("Refund?")
    return ToolNode([find_order, refund]).invoke(state)
graph = (`,
    ],
    ['"tools", ToolNode([find_order, refund])', '"tools", run_tools'],
  ],
  noRun: [
    ['with hw.run("refund", id=thread):', "if True:"],
    [
      "thread = str(",
      `from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
trace.set_tracer_provider(TracerProvider())
trace.get_tracer_provider().add_span_processor(hw.span_processor())
thread = str(`,
    ],
  ],
};

const FRAMEWORKS = [
  {
    name: "Vercel AI SDK",
    file: "typescript/vercel-ai.ts",
    wrapped: [
      ["execute: findOrder", 'execute: hw.tool("find_order", findOrder)'],
      ["execute: refundOrder", 'execute: hw.tool("refund", refundOrder, { effect: "irreversible" })'],
    ],
  },
  LANGGRAPH_JS,
  LANGGRAPH,
  { name: "OpenAI Agents SDK", file: "python/openai_agent.py", wrapped: DECORATED },
  { name: "Pydantic AI", file: "python/pydantic_agent.py", wrapped: DECORATED },
];

/** The lines of code in the manual, less its comments and the bodies that it leaves out. */
const SHOWN = blocksFor("docs/frameworks.md", "test/frameworks/frameworks.test.ts")
  .flatMap(({ text }) => text.split("\n"))
  .map((line) => line.replace(/(\/\/|#|\.\.\.).*/, "").trim());

test("the manual shows only lines that these tests run", () => {
  const sources = FRAMEWORKS.flatMap(({ file, wrapped }) => [sourceOf(file), ...wrapped.flat()]).join("\n");
  expect(SHOWN.filter((line) => !sources.includes(line.replace(/,$/, "")))).toEqual([]);
});

const NOTHING_WRONG = { attribution: null, findings: [], gaps: [] };

async function expectPause(agent) {
  await agent.asks();
  const { report } = await agent.runOnceIt({ status: "waiting", counts: { modelCalls: 2, toolCalls: 2, errors: 0 } });
  expect(report).toMatchObject({ attribution: null, findings: [] });
  expect(report.events.filter(({ status }) => status === "error")).toEqual([]);
  expect(report.effects.filter(({ status }) => status === "ok")).toEqual([]);
}

/** Plays an example to its end, approving the refund if it asks, and checks what every framework must give. */
async function expectRefund({ file, pauses }, edits?) {
  const agent = await startExample(service, file, edits);
  if (pauses) {
    await expectPause(agent);
    agent.answer("yes");
  }
  await agent.succeeds();
  const counts = { rounds: 1, modelCalls: 3, toolCalls: 2, effects: 1, errors: 0 };
  const { report, why } = await agent.runOnceIt({ status: "completed", counts });
  expect(report).toMatchObject({ ...NOTHING_WRONG, usage: { inputTokens: 300, outputTokens: 60 } });
  expect(report.events.filter(({ status }) => status !== "ok")).toEqual([]);

  const steps = report.events.filter(({ step }) => step);
  expect(steps).toMatchObject([
    { kind: "input", role: "system" },
    { kind: "input", role: "person" },
    { kind: "model", preview: "asks for find_order" },
    { kind: "tool", name: "find_order", preview: '{"item":"kettle"}' },
    { kind: "model", preview: "asks for refund" },
    { kind: "tool", name: "refund", resultPreview: "Refunded. The receipt went to kim@example.com." },
    { kind: "model", preview: "I have dealt with your request." },
  ]);
  const [, person, , lookup, decision, refund] = steps.map(({ id }) => id);
  expect(why).toMatchObject({
    event: refund,
    trigger: { event: person, decidedBy: decision },
    arguments: [
      { value: "ORD-58461", grounding: "copied", origin: lookup },
      { value: "kim@example.com", grounding: "copied", origin: person },
    ],
    priorAttempts: { events: [] },
  });
  expect(report.edges).toContainEqual(expect.objectContaining({ kind: "requested", from: decision, to: refund }));
  return report;
}

describe.each(FRAMEWORKS)("$name", (framework) => {
  test("takes at most five added lines, and the manual shows them", () => {
    const lines = sourceOf(framework.file).split("\n");
    const added = lines.filter((line) => /(\/\/|#) Headwater$/.test(line));
    expect(added.length).toBeLessThanOrEqual(5);
    expect(lines.filter((line) => /headwater|\bhw\b|telemetry|instrument/i.test(line))).toEqual(added);
    const manual = SHOWN.join("\n");
    for (const line of added) expect(manual).toContain(line.replace(/(\/\/|#) Headwater$/, "").trim());
  });

  test("counts each call once, and names the origins of the refund's arguments", () => expectRefund(framework));

  test("a tool that the SDK wraps as well is one event, with what the SDK declares", async () => {
    const { effects } = await expectRefund(framework, framework.wrapped);
    expect(effects).toMatchObject([{ basis: "declared", reversibility: "irreversible" }]);
  });
});

describe.each([LANGGRAPH_JS, LANGGRAPH])("a pause in $name and its resume are one run", (framework) => {
  test("when a node pauses, before the tool", () => expectRefund(framework, framework.inNode));

  test("when only the thread's id joins them", () => expectRefund(framework, framework.noRun));
});
