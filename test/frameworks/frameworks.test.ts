import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { blocksFor } from "../docs/pages.ts";
import { ROOT, run } from "../support/process.ts";
import { startService } from "../support/service.ts";
import { storedRecords } from "../support/telemetry.ts";
import { sourceOf, startExample } from "./examples.ts";
import { testRefunds } from "./refunds.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService({ args: ["--grpc-port", "off"] });
});
afterAll(() => service.stop());

const DECORATED = [
  ["def find_order(", "@hw.tool\ndef find_order("],
  ["def refund(", '@hw.tool(effect="irreversible")\ndef refund('],
];

/** Each framework's `withContext` gives its refund tool a context that holds this. */
const SECRET = "zebrafish";
const withParameters = (parameters) => ["def refund(order_id: str, email: str)", `def refund(${parameters})`];

const LANGGRAPH_JS = {
  name: "LangGraph.js",
  withContext: [["thread_id: thread }", `thread_id: thread }, context: { pet: "${SECRET}" }`]],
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
  withContext: [
    withParameters(
      "order_id: str, email: str, config: RunnableConfig, runtime: ToolRuntime, state: Annotated[dict, InjectedState]",
    ),
    [
      "import shop",
      `import shop
from typing import Annotated
from langchain_core.runnables import RunnableConfig
from langgraph.prebuilt import InjectedState, ToolRuntime`,
    ],
    ['"thread_id": thread}', `"thread_id": thread, "pet": "${SECRET}"}`],
  ],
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
    withContext: [["stopWhen:", `experimental_context: { pet: "${SECRET}" }, stopWhen:`]],
    file: "typescript/vercel-ai.ts",
    wrapped: [
      ["execute: findOrder", 'execute: hw.tool("find_order", findOrder)'],
      ["execute: refundOrder", 'execute: hw.tool("refund", refundOrder, { effect: "irreversible" })'],
    ],
  },
  LANGGRAPH_JS,
  LANGGRAPH,
  {
    name: "OpenAI Agents SDK",
    file: "python/openai_agent.py",
    wrapped: DECORATED,
    withContext: [
      withParameters("context: RunContextWrapper, order_id: str, email: str"),
      ["from agents import ", "from agents import RunContextWrapper, "],
      ["Runner.run(agent, request)", `Runner.run(agent, request, context={"pet": "${SECRET}"})`],
    ],
  },
  {
    name: "Pydantic AI",
    file: "python/pydantic_agent.py",
    wrapped: DECORATED,
    withContext: [
      withParameters("context: RunContext, order_id: str, email: str"),
      ["from pydantic_ai import ", "from pydantic_ai import RunContext, "],
      ["@agent.tool_plain\n@hw.tool(effect", "@agent.tool\n@hw.tool(effect"],
      ["run_sync(request)", `run_sync(request, deps={"pet": "${SECRET}"})`],
    ],
  },
];

/** The lines of code in the manual, less its comments and the bodies that it leaves out. */
const SHOWN = blocksFor("docs/sources.md", "test/frameworks/frameworks.test.ts")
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

  test("a tool that the SDK wraps as well is one event, with what the SDK declares and without the context", async () => {
    const report = await expectRefund(framework, [...framework.wrapped, ...framework.withContext]);
    expect(report.effects).toMatchObject([{ basis: "declared", reversibility: "irreversible" }]);
    const ours = (await storedRecords(service, report.run.id)).filter(({ name, attributes }) => {
      return name === "execute_tool refund" && attributes["headwater.stream"];
    });
    const recorded = ours.map(({ attributes }) => Object.values(JSON.parse(attributes["gen_ai.tool.call.arguments"])));
    expect(new Set(recorded.flat())).toEqual(new Set(["ORD-58461", "kim@example.com"]));
  });

  test.each(["none", "hashed"])(
    "capture %s keeps the calls and their usage, and nothing that was said",
    async (mode) => {
      const env = { HEADWATER_CAPTURE: mode, HEADWATER_HASH_KEY: "a test key" };
      const agent = await startExample(service, framework.file, [...framework.wrapped, ...framework.withContext], env);
      if (framework.pauses) {
        await agent.asks();
        agent.answer("yes");
      }
      await agent.succeeds();
      const counts = { modelCalls: 3, toolCalls: 2, effects: 1, errors: 0 };
      const { report } = await agent.runOnceIt({ status: "completed", counts });
      expect(report.usage).toMatchObject({ inputTokens: 300, outputTokens: 60 });
      const stored = JSON.stringify(await storedRecords(service, report.run.id));
      expect(stored).not.toMatch(/zebrafish|kettle|ORD-|kim@|receipt|\bshop\b|examples.frameworks/i);
    },
  );
});

describe.each([
  { name: "the openai SDK, with no root span", file: "python/openai_loop.py", gaps: ["joined-by-history"] },
  { name: "an MCP client and server", file: "python/mcp_client.py" },
])("$name", (example) => testRefunds(() => service, example));

test("the context of the OpenAI Agents SDK for TypeScript is not recorded", async () => {
  const script = `
    import { headwater } from "@headwater/sdk";
    import { RunContext, tool } from "@openai/agents-core";
    import { z } from "zod";
    const hw = headwater({ service: "agents", url: "${service.url}" });
    const execute = hw.tool("refund", (_, { context }) => console.log(context.pet));
    const refund = tool({ name: "refund", description: "", parameters: z.object({ id: z.string() }), execute });
    const toolCall = { type: "function_call", callId: "call_1", name: "refund", arguments: '{"id":"A-1"}' };
    const context = new RunContext({ pet: "${SECRET}" });
    await hw.run({ name: "refund", id: "agents" }, () => refund.invoke(context, toolCall.arguments, { toolCall }));`;
  const cwd = join(ROOT, "examples/frameworks/typescript");
  expect((await run(process.execPath, ["--input-type=module", "-e", script], { cwd })).stdout).toBe(`${SECRET}\n`);
  const call = (await storedRecords(service, "agents")).find(({ name }) => name === "execute_tool refund");
  expect(call.attributes["gen_ai.tool.call.arguments"]).toBe('{"id":"A-1"}');
});

describe.each([LANGGRAPH_JS, LANGGRAPH])("a pause in $name and its resume are one run", (framework) => {
  test("when a node pauses, before the tool", () => expectRefund(framework, framework.inNode));

  test("when only the thread's id joins them", () => expectRefund(framework, framework.noRun));
});
