import { join } from "node:path";
import { analyze, answer, shows } from "@headwater/analyzer";
import { DEFAULT_LIMITS, ExperimentQuery } from "@headwater/model";
import { expect, test } from "vitest";
import { ROOT } from "../../../test/support/process.ts";
import { realTraces } from "../../../test/support/real-traces.ts";
import { readRuns } from "../files/read-runs.ts";

/** Rebuilds the last model call of each run, and gives what blocked those that could not be. */
async function rebuildAll(folder) {
  const outcomes = [];
  for await (const { id, records, files } of readRuns([folder], DEFAULT_LIMITS, { tell() {}, failed() {} })) {
    const analysis = analyze(id, records);
    const call = analysis.linked.ofKind("model").findLast(({ embeds }) => !embeds);
    if (!call) continue;
    const { plan, request } = answer(analysis, { ask: "replay", query: ExperimentQuery.parse({ event: call.id }) });
    outcomes.push(plan.replayable ? "replayable" : plan.gaps[0].kind);
    if (!plan.replayable) continue;
    const { messages } = request;
    const ids = messages.flatMap(({ calls = [] }) => calls.map(({ id }) => id));
    const answered = messages.flatMap(({ callId }) => callId ?? []);
    expect([answered, new Set(ids).size, shows(call.reply, plan.behavior, request)], files[0]).toEqual([
      ids,
      ids.length,
      true,
    ]);
    if (!plan.gaps.some(({ kind }) => kind === "rebuilt-prompt"))
      expect(
        plan.gaps.map(({ kind }) => kind),
        files[0],
      ).not.toContain("missing-result");
  }
  return outcomes;
}

test("what each instrumentation records gives a valid request, unless the call failed", async () => {
  const outcomes = await rebuildAll(join(ROOT, "test", "instrumentations"));
  expect(outcomes.filter((kind) => kind !== "replayable")).toEqual(["no-reply"]);
});

test("so do most real traces, and the rest lack their prompts", async (context) => {
  const outcomes = await rebuildAll(realTraces(context));
  const blocked = outcomes.filter((kind) => kind !== "replayable");
  expect(new Set(blocked)).toEqual(new Set(["no-prompt"]));
  expect(blocked.length / outcomes.length).toBeLessThan(0.1);
});
