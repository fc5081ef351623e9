import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { analyze } from "@headwater/analyzer";
import { groupRuns } from "@headwater/model";
import { describe, expect, it } from "vitest";
import { fixture, jsonLines, read, recordsOf } from "../collector/src/testing/files.ts";
import { scratchFolder } from "./support/process.ts";
import { runHeadwater, startService } from "./support/service.ts";

const CLAUDE = [fixture("claude-code-session.jsonl"), fixture("claude-code-agent.jsonl")];
const CODEX = [fixture("codex-session.jsonl"), fixture("codex-agent.jsonl")];
const ATIF = JSON.parse(fixture("atif-cleanup.json"));

const reportsOf = (...files) =>
  Array.from(groupRuns(files.flatMap((file) => recordsOf(file))), ([id, records]) => analyze(id, records).report());

function reportOf(...files) {
  const reports = reportsOf(...files);
  expect(reports).toHaveLength(1);
  return reports[0];
}

/** Each step as `role or kind`, after the calls and sub-agents that hold it. */
function outline({ events }) {
  const byId = new Map(events.map((event) => [event.id, event]));
  const path = (event) => (event?.parent ? `${path(byId.get(event.parent))}${event.name}/` : "");
  const word = ({ kind, role, name }) => role ?? (kind === "tool" || kind === "validation" ? name : kind);
  return events.filter(({ step }) => step).map((event) => path(byId.get(event.parent)) + word(event));
}

const linesOf = (text) => text.trim().split("\n");
const valuesOf = (text) => linesOf(text).map((line) => JSON.parse(line));
const prefixes = (items) => items.map((_, at) => items.slice(0, at + 1));
const gapKinds = ({ gaps }) => gaps.map(({ kind }) => kind);

describe("Claude Code", () => {
  it("joins split replies and sub-agents, and counts tokens once", () => {
    const report = reportOf(...CLAUDE);
    expect(report.run).toMatchObject({ id: "5b1f0c527d0e4a559c1e2f6a8d3e4b70", name: "/fix the date parser" });
    expect(outline(report).filter((step) => !step.includes("/"))).toEqual([
      ...["system", "system", "person", "system", "model", "Task", "Agent", "model", "Bash"],
      ...["system", "agent", "system", "person", "model"],
    ]);
    expect(
      outline(report)
        .filter((step) => step.includes("/"))
        .sort(),
    ).toEqual(["Agent/historian/agent", "Agent/historian/model", "Task/finder/agent", "Task/finder/model"]);
    expect(report.usage).toMatchObject({ inputTokens: 5000, outputTokens: 100, cacheReadTokens: 4500 });
    expect(report.events.find(({ name }) => name === "Bash")).toMatchObject({ kind: "validation", status: "error" });
    // The call that compacted its history is not in the file.
    expect(gapKinds(report)).toEqual(["invented-time", "missing-usage"]);
  });

  it("shows a sub-agent's file alone, and says that its parent is missing", () => {
    const report = reportOf(CLAUDE[1]);
    expect(outline(report)).toEqual(["agent", "model"]);
    expect(gapKinds(report)).toContain("missing-parent");
  });

  it("reads a line that is written twice once", () => {
    expect(recordsOf(CLAUDE[0] + CLAUDE[0])).toEqual(recordsOf(CLAUDE[0]));
  });

  it("reads an API error as a failed call that costs nothing", () => {
    const lines = valuesOf(CLAUDE[0]);
    const message = { id: "e", model: "<synthetic>", content: "API Error: 529", usage: { input_tokens: 0 } };
    const report = reportOf(jsonLines([...lines, { ...lines.at(-1), uuid: "e", isApiErrorMessage: true, message }]));
    expect(report.events.at(-1)).toMatchObject({ kind: "model", status: "error", error: "API Error: 529" });
    expect(report.usage).toEqual(reportOf(CLAUDE[0]).usage);
  });
});

describe("Codex", () => {
  it("takes each call's share of the totals, and none of a fork's copied history", () => {
    const report = reportOf(...CODEX);
    expect(outline(report).filter((step) => !step.includes("/"))).toEqual([
      "system",
      "person",
      "model",
      "spawn_agent",
      "model",
      "wait_agent",
      "model",
    ]);
    const models = report.events.filter(({ kind }) => kind === "model");
    expect(models.map(({ actor, usage }) => [actor, usage.inputTokens, usage.outputTokens])).toEqual([
      ["Codex", 100, 10],
      ["Codex", 200, 20],
      ["Counter", 150, 7],
      ["Codex", 300, 5],
    ]);
    expect(outline(report)).toContain("spawn_agent/Counter/model");
    expect(gapKinds(report)).toEqual(["invented-time"]);
  });

  it("traces a sub-agent's id to the call that started it in the background", () => {
    const { events, edges } = reportOf(...CODEX);
    const [from, to] = ["spawn_agent", "wait_agent"].map((tool) => events.find(({ name }) => name === tool).id);
    expect(edges).toContainEqual(expect.objectContaining({ from, to, kind: "value" }));
  });

  it("reads token counts that come before their replies", () => {
    const lines = valuesOf(CODEX[0]);
    const early = [0, 1, 2, 3, 8, 6, 7, 9, 12, 11, 13, 16, 15].map((at) => lines[at]);
    const calls = (report) => report.events.filter(({ kind }) => kind === "model").map((e) => [e.preview, e.usage]);
    expect(calls(reportOf(jsonLines(early)))).toEqual(calls(reportOf(CODEX[0])));
  });

  it("names the line that a rollout lacks", () => {
    expect(() => read(linesOf(CODEX[0]).slice(1).join("\n"))).toThrow("line 1: a Codex rollout must start with");
  });
});

describe("ATIF", () => {
  it("reads embedded sub-agents, calls written as text, and steps that no model took", () => {
    const report = reportOf(ATIF);
    expect(outline(report)).toEqual([
      ...["person", "model", "delegate", "delegate/scout/agent", "delegate/scout/model"],
      ...["model", "execute_bash", "output"],
    ]);
    expect(report.run.start).toBe("1759309200000001000");
    expect(report.effects.map(({ tool }) => tool)).toEqual(["execute_bash"]);
    // 0.5 is stated. The rest is at 2.50 a million tokens in, 1.25 cached and 10 out.
    expect(report.usage).toMatchObject({ inputTokens: 350, outputTokens: 35, costUsd: 0.50075 });
  });

  it("joins a continuation, and counts its copied context once", () => {
    const copied = ATIF.steps.map((step) => ({ ...step, is_copied_context: true }));
    const steps = [...copied, { source: "agent", message: "More.", metrics: { prompt_tokens: 7 } }];
    const next = { ...ATIF, session_id: "trial-41-cont-1", steps, subagent_trajectories: [] };
    const report = reportOf(next, { ...ATIF, continued_trajectory_ref: "next.json" });
    expect([report.expansion.rounds.length, report.usage.inputTokens]).toEqual([1, 357]);
  });

  it("reads counts that are written as text", () => {
    expect(reportOf(JSON.stringify(ATIF).replace(/(_tokens":)(\d+)/g, '$1"$2"')).usage).toEqual(reportOf(ATIF).usage);
  });

  it("keeps runs apart whose session id is a placeholder", () => {
    const runs = [ATIF.steps, ATIF.steps.slice(0, 2)].map((steps) => ({ ...ATIF, session_id: "unknown", steps }));
    expect(reportsOf(...runs)).toHaveLength(2);
  });

  it("warns of a sub-agent in another file, and names a faulty field", () => {
    expect(read({ ...ATIF, subagent_trajectories: null }).warnings).toEqual([expect.stringContaining('"scout-1"')]);
    expect(() => read({ ...ATIF, steps: [{ source: "robot" }] })).toThrow("steps[0].source must be");
  });
});

describe("a file that grows", () => {
  const withoutSource = ({ run, ...rest }) => ({ ...rest, run: { ...run, source: undefined } });

  it.each([
    ["Claude Code", CLAUDE],
    ["Codex", CODEX],
  ])("%s: every shorter copy, in any order, changes nothing", (_, files) => {
    const copies = files.flatMap((file) => prefixes(linesOf(file)).map((lines) => lines.join("\n")));
    // The first line of each holds no message yet.
    const spoken = copies.filter((copy) => /"role"/.test(copy));
    expect(reportOf(...spoken)).toEqual(reportOf(...files));
    expect(reportOf(...spoken.reverse())).toEqual(reportOf(...files));
  });

  it("ATIF: every shorter copy changes nothing", () => {
    const copies = prefixes(ATIF.steps).map((steps) => ({ ...ATIF, steps }));
    expect(reportOf(...copies)).toEqual(reportOf(ATIF));
  });

  it("still reports a step that was edited", () => {
    expect(gapKinds(reportOf(CLAUDE[0], CLAUDE[0].replace("Stop there", "Go on")))).toContain("conflicting-duplicate");
  });

  it("extends one run through separate imports, sub-agent first", async ({ onTestFinished }) => {
    const folder = scratchFolder();
    const service = await startService();
    onTestFinished(async () => {
      await service.stop();
      folder.remove();
    });
    const path = join(folder.path, "rollout.jsonl");
    for (const text of [CODEX[1], linesOf(CODEX[0]).slice(0, 8).join("\n"), CODEX[0]]) {
      writeFileSync(path, text);
      expect(await runHeadwater(["import", "--url", service.url, path])).toMatchObject({ status: 0 });
    }
    const expected = reportOf(...CODEX);
    const stored = await service.json(`/api/v1/runs/${expected.run.id}/report`);
    expect(withoutSource(stored)).toEqual(withoutSource(expected));
  });
});
