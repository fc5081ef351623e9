import { readdirSync, readFileSync } from "node:fs";
import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { expect, test } from "vitest";
import { realTraces } from "./support/real-traces.ts";

// Worked out from the files' own spans. Tokens are those of the innermost span of each call, summed over the file.
// biome-ignore format: a table
const FILES = {
  //                                                          runs rounds models tools results input output
  // Two calls show only in replies, and one is code. Nothing answers `final_answer`.
  "otlp/agent-prism_smol_deep_research_agent.json":           [1, 1, 6, 3, 2, 17952, 7122],
  // Three instrumentations record each model call.
  "otlp/agentevals_tempo_export_with_batches.json":           [1, 1, 2, 1, 1, 4648, 129],
  "otlp/spec_trace.json":                                     [1, 0, 0, 0, 0, 0, 0],
  "jaeger/helm.json":                                         [1, 1, 2, 1, 1, 3776, 130],
  "jaeger/helm_2.json":                                       [1, 1, 1, 0, 0, 1822, 43],
  "span-dumps/GOOGLE_trace.json":                             [1, 1, 3, 3, 3, 2251, 86],
  "span-dumps/LANGCHAIN_trace.json":                          [1, 1, 4, 2, 2, 1262, 125],
  "span-dumps/OPENAI_trace.json":                             [1, 1, 3, 2, 2, 1020, 76],
  "span-dumps/adk_live_spans.json":                           [1, 1, 2, 1, 1, 379, 84],
  // No content, no model spans, and one trace that only creates the agent.
  "span-dumps/autogen_live_spans.json":                       [2, 1, 0, 1, 0, 0, 0],
  // No model spans: the agent lists three replies, and its total.
  "span-dumps/claude_live_spans.json":                        [1, 1, 3, 6, 6, 132, 850],
  "span-dumps/openai_agents_genai_live_spans.json":           [1, 1, 8, 5, 5, 1870, 253],
  "span-dumps/openai_agents_openinference_live_spans.json":   [1, 1, 5, 4, 4, 1228, 194],
  "span-dumps/pydantic_ai_live_spans.json":                   [1, 1, 2, 1, 1, 1251, 78],
  "span-dumps/smolagents_live_spans.json":                    [1, 1, 2, 2, 2, 6256, 163],
  // Four model calls, an embedding and their five wrappers, each in a trace of its own. One pair holds two rounds, and a wrapper no step.
  "span-dumps/vercel_ai_v6_spans.json":                       [10, 11, 4, 0, 0, 152, 297],
  // The outer spans' 2110 and 658 are estimates: the responses inside them agree with the inner spans.
  "langfuse/agno-2025-06-11.trace.json":                      [1, 1, 2, 1, 1, 826, 245],
  "langfuse/autogen-2025-06-06.trace.json":                   [1, 1, 1, 0, 0, 41, 3],
  "langfuse/claude-agent-2025-12-22.trace.json":              [1, 1, 4, 2, 2, 34, 232],
  "langfuse/crewai-2025-07-11.trace.json":                    [1, 1, 1, 0, 0, 190, 164],
  "langfuse/google-adk-2025-08-28.trace.json":                [1, 1, 2, 1, 1, 67, 9],
  "langfuse/google-gemini-2025-08-01.trace.json":             [1, 1, 1, 0, 0, 6, 2055],
  // 64 reasoning tokens are listed apart from the output.
  "langfuse/langgraph-js-2025-10-30.trace.json":              [1, 1, 2, 1, 1, 321, 123],
  "langfuse/langgraph-python-2025-08-22.trace.json":          [1, 1, 2, 1, 1, 168, 66],
  "langfuse/microsoft-agent-2025-12-17.trace.json":           [1, 1, 2, 1, 1, 293, 106],
  "langfuse/openai-agents-2025-09-30.trace.json":             [1, 1, 2, 1, 1, 140, 44],
  "langfuse/pydantic-ai-tools-2025-06-06.trace.json":         [1, 1, 1, 0, 0, 31, 96],
  // A program writes all three prompts. Nothing answers `final_result`.
  "langfuse/pydantic-ai-tools-2025-12-04.trace.json":         [1, 1, 4, 4, 3, 1315, 209],
  "langfuse/vercel-aisdk-2025-11-17.trace.json":              [1, 1, 1, 1, 1, 62, 85],
  "langfuse/vertex-ai-2025-08-01.trace.json":                 [1, 1, 1, 0, 0, 5, 2018],
};

function read(name, path) {
  const { batches, warnings } = readTraceFile({ name, bytes: readFileSync(path) });
  expect(warnings).toEqual([]);
  return batches.map(({ records }) => ({ records, ...analyze(name, records).report() }));
}

test.for(Object.entries(FILES))("%s", ([name, expected], context) => {
  const runs = read(name, realTraces(context, name));
  const sum = (measure) => runs.reduce((total, run) => total + measure(run), 0);
  const count = (matches) => sum(({ events }) => events.filter(matches).length);
  expect([
    runs.length,
    sum(({ events }) => new Set(events.flatMap(({ round }) => round ?? [])).size),
    count(({ kind }) => kind === "model"),
    count(({ kind }) => kind === "tool"),
    count(({ kind, resultPreview }) => kind === "tool" && resultPreview !== undefined),
    sum(({ usage }) => usage.inputTokens),
    sum(({ usage }) => usage.outputTokens),
  ]).toEqual(expected);

  for (const { records, events, run } of runs) {
    const kept = events.flatMap(({ source }) => [source.spanId, ...(source.foldedSpanIds ?? [])]);
    expect(new Set(kept)).toEqual(new Set(records.map(({ spanId }) => spanId)));
    expect(run.status).toBe(events.some(({ step }) => step) ? "completed" : "unknown");
  }
});

test("the table lists every file", (context) => {
  const names = ["otlp", "jaeger", "span-dumps", "langfuse"].flatMap((folder) =>
    readdirSync(realTraces(context, folder)).map((name) => `${folder}/${name}`),
  );
  expect(names.sort()).toEqual(Object.keys(FILES).sort());
});
