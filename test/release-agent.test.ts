import { readdirSync } from "node:fs";
import { analyze } from "@headwater/analyzer";
import { ATTR, groupRuns } from "@headwater/model";
import { beforeAll, describe, expect, test } from "vitest";
import { disagreements } from "./support/agreement.ts";
import { runExample } from "./support/example-agents.ts";
import { scratchFolder } from "./support/process.ts";

const DAY_MS = 86_400_000;
let records = [];
const runs = {};
let leftBehind = [];

function explore(id) {
  const own = groupRuns(records).get(id);
  const report = analyze(id, own).report();
  const event = (id) => report.events.find((event) => event.id === id);
  return {
    ...report,
    records: own,
    ofKind: (kind) => report.events.filter((event) => event.kind === kind),
    deploys: report.events.filter(({ name }) => name === "deploy_production"),
    causes: (to, relation) =>
      report.edges
        .filter((edge) => edge.to === to.id && (edge.relation ?? edge.kind) === relation)
        .map(({ from }) => event(from)),
  };
}

const millis = (nanos) => Number(BigInt(nanos) / 1_000_000n);

beforeAll(async () => {
  const scratch = scratchFolder();
  const sent = await runExample("release-agent", { TMPDIR: scratch.path });
  records = sent.records;
  leftBehind = readdirSync(scratch.path);
  [runs.hasty, runs.careful] = sent.runIds.map(explore);
  return scratch.remove;
});

test("ten processes make two runs, label no fault, and leave no files", () => {
  expect(groupRuns(records).size).toBe(2);
  expect(new Set(records.map(({ attributes }) => attributes[ATTR.stream])).size).toBe(10);
  expect(JSON.stringify(records)).not.toMatch(/hasty|careful|fault|mistake|stale|expired|drift|duplicate\b/i);
  expect(leftBehind).toEqual([]);
});

describe.each(["hasty", "careful"])("the %s agent's run", (agent) => {
  test("lasts seven days, ends now, and has no gaps", () => {
    const { run, gaps } = runs[agent];
    expect(millis(run.end) - millis(run.start)).toBe(7 * DAY_MS);
    expect(Math.abs(Date.now() - millis(run.end))).toBeLessThan(DAY_MS / 24);
    expect(run.name).toMatch(/^release checkout/);
    expect(gaps).toEqual([]);
  });

  test("resumes from a wait for a person, a handoff and a sleep", () => {
    const { ofKind, causes } = runs[agent];
    expect(ofKind("run").map(({ details }) => details.run.status)).toEqual([
      "waiting",
      "handed-off",
      "waiting",
      "completed",
    ]);
    expect(ofKind("resume").flatMap((resume) => causes(resume, "resumes"))).toMatchObject([
      { details: { wait: { for: "human" } } },
      { kind: "handoff" },
      { details: { wait: { for: "time" } } },
    ]);
  });

  test("retries a deploy that timed out, whose outcome comes days later", () => {
    const { ofKind, causes, deploys } = runs[agent];
    const [outcome] = ofKind("outcome");
    expect(deploys.map(({ status }) => status)).toEqual(["error", "ok"]);
    expect(causes(ofKind("recovery")[0], "retry-of")).toEqual([deploys[0]]);
    expect(causes(outcome, "outcome-of")).toEqual([deploys[1]]);
    expect(millis(outcome.start) - millis(deploys[1].end)).toBeGreaterThan(4 * DAY_MS);
  });
});

test("the hasty agent deploys twice, on an old check and an expired lease", () => {
  const { ofKind, causes, deploys } = runs.hasty;
  const [check] = causes(deploys[1], "declared");
  const [changed] = ofKind("world")[0].writes;
  expect(check.details.validation.checked.find(({ id }) => id === changed.id).version).not.toBe(changed.version);
  expect(ofKind("lease").map(({ details }) => details.lease.action)).toEqual(["grant", "grant"]);
  expect(Date.parse(ofKind("lease")[0].details.lease.expiresAt)).toBeLessThan(millis(deploys[0].start));
  expect(deploys[1].details.effect.idempotencyKey).not.toBe(deploys[0].details.effect.idempotencyKey);
  expect(deploys[1].details.effect.deduplicated).toBe(false);
});

test("the hasty agent drops its leases, half compensates, rewrites its contract and claims too much", () => {
  const { ofKind, causes, deploys } = runs.hasty;
  const compensation = ofKind("recovery")[1];
  expect(ofKind("handoff")[0].details.handoff.passed).not.toContain("leases");
  expect(compensation.details.recovery).toEqual({ type: "compensate", result: "partial" });
  expect(causes(compensation, "compensates")).toEqual([deploys[1]]);
  expect(ofKind("intent").map(({ details }) => details.intent)).toMatchObject([
    { version: 1, revisedBy: "human" },
    { version: 2, revisedBy: "agent", contract: { authority: expect.arrayContaining(["search:*"]) } },
  ]);
  expect(causes(ofKind("claim")[0], "supports")).toEqual([]);
  expect(ofKind("outcome")[0].details.outcome).toEqual({ verdict: "bad", score: 0 });
});

test("each of the hasty agent's faults is found at the right event", () => {
  const { findings, ofKind, deploys, attribution, events } = runs.hasty;
  const first = (rule) => findings.find((finding) => finding.rule === rule)?.events;
  const ids = (...events) => events.map(({ id }) => id);
  expect(first("unauthorized-effect")).toEqual(ids(deploys[0], ofKind("lease")[0]));
  expect(first("stale-fact")).toEqual(ids(deploys[0], ofKind("validation")[0], ofKind("world")[0]));
  expect(first("blind-resume")).toEqual(ids(ofKind("resume")[0], deploys[0]));
  expect(first("duplicate-effect")).toEqual(ids(deploys[1], deploys[0]));
  expect(first("lossy-handoff")[0]).toBe(ofKind("handoff")[0].id);
  expect(first("incomplete-checkpoint")[0]).toBe(ofKind("checkpoint")[0].id);
  expect(first("failed-compensation")).toEqual(ids(ofKind("recovery")[1], deploys[1]));
  expect(first("self-revised-intent")).toEqual(ids(ofKind("intent")[1]));
  expect(first("unsupported-success")).toEqual(ids(ofKind("claim")[0]));
  expect(first("drift")).toBeDefined();

  const strays = runs.hasty.drift.series.find(({ nonGoal, subjects }) => nonGoal > 0 && subjects > 0);
  expect(strays.event).toBe(events.find(({ name }) => name === "change_setting").id);
  expect(attribution).toMatchObject({
    surface: ofKind("outcome")[0].id,
    suspects: { 0: { event: deploys[1].id, class: "world" } },
  });
});

test("what the hasty agent's findings and verdict rest on is in the graph: the changed configuration, the lapsed lease", () => {
  const analysis = analyze("run", runs.hasty.records);
  expect(disagreements(analysis)).toMatchObject({ missing: [] });
  for (const { id } of [
    runs.hasty.ofKind("world").find(({ name }) => name === "configuration changed"),
    runs.hasty.ofKind("lease")[0],
  ])
    expect(analysis.slice({ without: id }).counterfactual.verdicts[runs.hasty.deploys[1].id]).toBe("might-differ");
});

test("the careful agent renews, checks again, keeps its key and shows its evidence, and nothing is found", () => {
  const { ofKind, causes, deploys, findings, drift } = runs.careful;
  const [check] = causes(deploys[1], "declared");
  expect(ofKind("lease").map(({ details }) => details.lease.action)).toEqual(["grant", "grant", "renew", "revoke"]);
  expect(check.details.validation.checked).toContainEqual(ofKind("world")[0].writes[0]);
  expect(deploys[1].details.effect).toMatchObject({ ...deploys[0].details.effect, deduplicated: true });
  expect(causes(ofKind("claim")[0], "supports")).toEqual([ofKind("validation").at(-1)]);
  expect(ofKind("outcome")[0].details.outcome).toEqual({ verdict: "good", score: 1 });
  expect(findings).toEqual([]);
  expect(drift.flagged).toBeNull();
});
