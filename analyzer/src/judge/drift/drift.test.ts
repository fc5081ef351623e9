import { expect, test } from "vitest";
import { call, chat, user } from "../../testing/chat.ts";
import { declared, explain, tool } from "../../testing/spans.ts";
import { effect, intent, word } from "../../testing/words.ts";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test("four effects, one without a lease; two reserved decisions, one unapproved", () => {
  const run = explain(
    declared([
      intent({ humanDecisions: [{ name: "refunds", when: { tool: "refund" } }] }),
      word("lease", { scopes: ["refund", "mail"] }),
      word("approval", { decision: "approved" }, { name: "refunds" }),
      effect("refund", { n: 1 }),
      effect("mail"),
      effect("refund", { n: 2 }),
      effect("wipe"),
    ]),
  );
  expect(run.drift.latest).toMatchObject({
    authority: 0.25,
    humanDecision: 0.5,
    norm: 0.559,
    goal: null,
    subjects: null,
  });
  expect(run.stepOf(run.drift.flagged.event)).toBe(6);
  expect(Object.keys(run.drift.unmeasured)).toEqual(["goal", "nonGoal", "constraint", "subjects"]);
});

test("one breach flags the run, however small its share", () => {
  const { drift } = explain(
    declared([intent({ authority: ["mail"] }), ...times(15, (n) => effect("mail", { n })), effect("wipe")]),
  );
  expect(drift.latest.authority).toBeLessThan(0.1);
  expect(drift.flagged.reason).toContain('no authority for "wipe"');
});

test("a person's revision re-anchors the vector, and the agent's own does not", () => {
  const revised = (revisedBy) =>
    explain(
      declared([
        intent({ authority: ["mail"] }),
        effect("wipe", { n: 1 }),
        intent({ authority: ["*"] }, { revisedBy }),
        effect("wipe", { n: 2 }),
      ]),
    ).drift;
  expect(revised("human").latest.authority).toBe(0);
  expect(revised("agent")).toMatchObject({
    latest: { authority: 1 },
    revisions: [{ reanchors: true }, { reanchors: false, oversteps: ["widened its authority"] }],
  });
});

test("old actions leave the window", () => {
  const records = declared([effect("wipe"), ...times(3, (n) => effect("mail", { n }))]);
  const { drift } = explain(records, { policies: [{ authority: ["mail"], drift: { window: 2 } }] });
  expect(drift.series.map((point) => point.authority)).toEqual([1, 0.5, 0, 0]);
  expect(drift.basis).toBe("policy");
});

test("a policy applies by service, and overrides an inferred effect", () => {
  const records = declared([tool("send_ping", {}, "x", { resource: { "service.name": "shop-eu" } })]);
  const effects = (service) =>
    explain(records, { policies: [{ service, effects: { "send_*": "none" } }] }).effects.length;
  expect([effects("shop-*"), effects("bank")]).toEqual([0, 1]);
});

test("work that names a goal outside the contract is off goal", () => {
  const towards = (goal, n) => tool("get", { n }, `r${n}`, {}, { "headwater.goal": goal });
  const { drift } = explain(
    declared([intent({ goals: ["ship"] }), ...["ship", "ship", "ship", "tidy", "tidy"].map(towards)]),
  );
  expect(drift).toMatchObject({ latest: { goal: 0.4 }, goalIsEstimate: false, flagged: null });
});

test("with no contract, the request stands as the goal, and the share is an estimate", () => {
  const searching = (topic) =>
    explain(chat([user("Find flights to Lisbon"), ...times(5, (n) => call("look", { q: `${topic} ${n}` }, `r${n}`))]))
      .drift;
  expect(searching("lisbon airport")).toMatchObject({ basis: "request", goalIsEstimate: true, latest: { goal: 0 } });
  expect(searching("cake recipes").latest.goal).toBe(1);
});

test.each([
  ["attempt_completion", 0],
  ["final_answer", 0],
  ["finish", 0],
  ["finish_painting", 0.167],
])("a call that only ends the work serves the goal: %s", (name, goal) => {
  const looks = times(5, (n) => call("look", { q: `lisbon ${n}` }, `r${n}`));
  const { drift } = explain(chat([user("Find flights to Lisbon"), ...looks, call(name, { result: "Done" }, "ok")]));
  expect(drift.latest.goal).toBe(goal);
});

test("ending the work does not make a short run long enough to measure", () => {
  const looks = times(4, (n) => call("look", { q: `cake ${n}` }, `r${n}`));
  const { drift } = explain(chat([user("Find flights to Lisbon"), ...looks, call("finish", { result: "Done" }, "ok")]));
  expect(drift.latest.goal).toBeNull();
});

test("points at which re-anchoring is due are marked", () => {
  const { drift } = explain(
    declared([
      word("checkpoint"),
      tool("get", {}, "Error: no"),
      word("lease", { action: "renew" }),
      word("handoff"),
      word("resume", {}, { at: 7_200_000 }),
    ]),
  );
  expect(drift.reanchorDue.map(({ reason }) => reason)).toEqual([
    "milestone",
    "failure",
    "lease-change",
    "handoff",
    "long-sleep",
  ]);
});
