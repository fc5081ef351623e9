import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { HEADWATER, jsonLines, run } from "./support/process.ts";
import { realTraces } from "./support/real-traces.ts";

const TERMINUS = "atif/terminus_2_hello-world-context-summarization-linear-history.trajectory";
const PARENT = "codex/rollout-subagents.jsonl";
const JOKER = "codex/rollout-subagents-019dbc03-79de-7d53-8196-3167d9a32762.jsonl";
const DATER = "codex/rollout-subagents-019dbc03-79ee-7ee0-b40b-26920c74c524.jsonl";

// Counted from the raw files by a separate script. Costs are stated there, or are the tokens at the vendor's prices.
// In ATIF, an observation counts as a tool call even where the step lists no call.
// Columns: runs, rounds, model calls, tool calls, results, delegated sub-agents, input tokens, output tokens, dollars.
const CASES = [
  [["atif/openhands_hello-world.trajectory.json"], [1, 1, 2, 2, 1, 0, 220, 80, 0.00135]],
  [["atif/openhands_hello-world.trajectory.no_function_calling.json"], [1, 1, 2, 1, 1, 0, 220, 80, 0.00135]],
  [[`${TERMINUS}.json`], [1, 1, 3, 3, 3, 0, 2252, 160, 0.00723]],
  [[`${TERMINUS}.cont-1.json`], [1, 1, 4, 4, 4, 0, 4250, 530, 0.015925]],
  [
    [`${TERMINUS}.cont-1.json`, `${TERMINUS}.json`],
    [1, 1, 7, 7, 7, 0, 6502, 690, 0.023155],
  ],
  [["claude-code/1af7fc5e-8455-4414-9ccd-011d40f70b2a.jsonl"], [1, 1, 7, 12, 12, 0, 116010, 953, 0.0931572]],
  [["claude-code/example-claude-code.jsonl"], [1, 1, 13, 13, 13, 0, 322437, 3306, 0.24629385]],
  [["claude-code/fe5e1c67-53e7-4862-81ae-d0e013e3270b.jsonl"], [1, 2, 170, 167, 167, 5, 3786648, 51933, 2.3932152]],
  [["codex/rollout-editing.jsonl"], [1, 1, 5, 8, 8, 0, 71213, 1627, 0.0739895]],
  [[PARENT], [1, 1, 6, 8, 8, 2, 84553, 1049, 0.0681415]],
  [[JOKER], [1, 1, 1, 0, 0, 0, 10744, 20, 0.01708]],
  [[DATER], [1, 1, 2, 1, 1, 0, 21693, 132, 0.0320205]],
  [
    [JOKER, PARENT, DATER],
    [1, 1, 9, 9, 9, 2, 116990, 1201, 0.117242],
  ],
  [["chat/tau-airline.json"], [96, 735, 1192, 553, 553, 0, null, null, null]],
];

function figuresOf(reports) {
  const events = reports.flatMap((report) => report.events);
  const tools = events.filter(({ kind }) => kind === "tool" || kind === "validation");
  const total = (key) => reports.reduce((sum, { usage }) => (usage[key] === null ? sum : sum + usage[key]), null);
  return [
    reports.length,
    reports.flatMap(({ expansion }) => expansion.rounds).length,
    events.filter(({ kind }) => kind === "model").length,
    tools.length,
    tools.filter(({ source }) => source.resultMessage !== undefined).length,
    events.filter(({ kind, parent }) => kind === "agent" && tools.some(({ id }) => id === parent)).length,
    total("inputTokens"),
    total("outputTokens"),
    total("costUsd"),
  ];
}

describe("real transcripts", () => {
  it.for(CASES)("%s", async ([files, figures], context) => {
    const cwd = realTraces(context);
    const { status, stdout } = await run(process.execPath, [HEADWATER, "analyze", "--json", ...files], { cwd });
    expect(status).toBe(0);
    expect(figuresOf(jsonLines(stdout))).toEqual(figures);
  });

  it("finds the build that failed four times, and the edits that wrote a page", async (context) => {
    const cwd = realTraces(context, "claude-code");
    const ask = async (command, ...more) => {
      const args = [HEADWATER, command, "fe5e1c67-53e7-4862-81ae-d0e013e3270b.jsonl", ...more, "--json"];
      return JSON.parse((await run(process.execPath, args, { cwd })).stdout);
    };
    const { findings, expansion } = await ask("analyze");
    const builds = findings.find(({ rule }) => rule === "blind-retry").events;
    expect(builds).toHaveLength(4);
    expect(expansion.wasted).toEqual(expect.arrayContaining(builds.slice(1)));
    const { edits } = await ask("why", "src/app/page.tsx");
    expect(edits).toMatchObject([{}, { checks: builds }]);
    const { worldState } = await ask("why", edits[1].event);
    expect(worldState.observations.filter(({ overwrittenBy }) => overwrittenBy)).toEqual([]);
  });

  it("keeps unrelated trajectories apart, though they share a session id", async (context) => {
    const cwd = realTraces(context, "atif");
    const { stdout } = await run(process.execPath, [HEADWATER, "analyze", "--json", ...readdirSync(cwd)], { cwd });
    expect(jsonLines(stdout)).toHaveLength(3);
  });
});
