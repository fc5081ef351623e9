import { expect, test } from "vitest";
import { chat, say, user } from "../../testing/chat.ts";
import { declared, explain } from "../../testing/spans.ts";
import { details, effect, intent, iso, word } from "../../testing/words.ts";

const HOUR = 3_600_000;
const WAITING = { "headwater.status": "waiting" };
const RUNNING = { "headwater.status": "running" };
const asleep = word("wait", { for: "time", until: iso(5 * HOUR) }, {}, WAITING);
const having = ([attributes, options], more) => [{ ...attributes, ...more }, options];

function stateOf(steps, hours, runAttributes = details({ run: { status: "waiting" } }), options = {}) {
  const run = explain(declared(steps, runAttributes), options);
  const state = run.ask("state", { nowMs: Date.parse(iso(hours * HOUR)) });
  // Events by their step numbers.
  return JSON.parse(JSON.stringify(state), (_, value) => run.stepOf(value) ?? value);
}

test("a waiting run gives its goal, waits, budget, leases and effects", () => {
  const steps = [
    intent({ goals: ["Ship 2.4"] }),
    word("lease", { id: "prod", action: "grant", scopes: ["deploy"], expiresAt: iso(3 * HOUR) }),
    having(effect("build"), details({ budget: { limit: { usd: 2, calls: 9 }, after: { usd: 0.5 } } })),
    having(effect("stage", {}, {}, { error: "down" }), details({ budget: { after: { usd: 0.75 } } })),
    word("approval", { by: "manager" }, {}, WAITING),
    asleep,
  ];
  expect(stateOf(steps, 1)).toMatchObject({
    goals: [{ text: "Ship 2.4", event: 1, inferred: false }],
    waits: [
      { event: 5, for: "human", by: "manager" },
      { event: 6, for: "time" },
    ],
    nextWakeUp: { event: 6, inMs: 4 * HOUR },
    budget: [
      { unit: "usd", used: 0.75, limit: 2 },
      { unit: "calls", used: null, limit: 9 },
    ],
    leases: [{ id: "prod", state: "live", leftMs: 2 * HOUR }],
    effects: { done: [3], failed: [4], pending: [], unknown: [] },
  });
  expect(stateOf(steps, 6)).toMatchObject({ nextWakeUp: { inMs: -HOUR }, leases: [{ state: "expired" }] });
});

test("a resume, or the run's end, closes what was waiting", () => {
  const owed = word("approval", {}, {}, WAITING);
  expect(stateOf([owed, asleep, word("resume")], 1)).toMatchObject({ waits: [], nextWakeUp: null });
  expect(stateOf([owed], 1, details({ run: { status: "cancelled" } })).waits).toEqual([]);
});

test("an effect is pending while the run lives, and of unknown result once it is lost", () => {
  const after = (silenceMs) => stateOf([having(effect("pay"), RUNNING)], 1, RUNNING, { silenceMs });
  expect(after(0)).toMatchObject({ status: "running", inProgress: [1], effects: { pending: [1], unknown: [] } });
  expect(after(HOUR)).toMatchObject({ status: "lost", inProgress: [], effects: { pending: [], unknown: [1] } });
});

test("an agent cannot replace its own goal, and with no contract the requests stand in", () => {
  const revised = [intent({ goals: ["Ship"] }), intent({ goals: ["Rest"] }, { revisedBy: "agent" })];
  expect(stateOf(revised, 1).goals).toMatchObject([{ text: "Ship" }]);
  const { goals } = explain(chat([user("Book a ferry"), say("When?"), user("Friday"), say("Done")])).ask("state", {
    nowMs: 0,
  });
  expect(goals).toMatchObject([
    { text: "Book a ferry", inferred: true },
    { text: "Friday", inferred: true },
  ]);
});

test("a framework's pause is one decision owed, until the person next speaks", () => {
  const pause = having(effect("refund"), WAITING);
  const around = (steps) => stateOf(steps, 1, WAITING);
  expect(around([pause])).toMatchObject({ waits: [{ event: 1, for: "human" }], effects: { pending: [1] } });
  expect(around([pause, word("input", {}, {}, { "headwater.role": "person" })]).waits).toEqual([]);
});
