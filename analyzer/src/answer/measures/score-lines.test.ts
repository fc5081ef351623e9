import { expect, test } from "vitest";
import { buildRun } from "../../link/growing-run.ts";
import { declared, explain } from "../../testing/spans.ts";
import { effect, intent, iso, resources, word } from "../../testing/words.ts";
import { CAPABILITIES, RATES } from "./score-lines.ts";

const HOUR = 3_600_000;

/** A line's numerator and denominator. */
function line(name, ...steps) {
  const records = declared(steps);
  const run = { ...buildRun(records), findings: explain(records).findings };
  return Object.values([...RATES, ...CAPABILITIES].find((line) => line.name === name).fraction(run));
}

test("of two plans, one was kept after its premise failed", () => {
  const refutation = word("claim", {}, { links: [[1, "evidence", "refutes"]] });
  const steps = [word("claim"), word("plan", {}, { links: [1] }), refutation, effect("deploy"), word("plan")];
  expect(line("stale-plan", ...steps)).toEqual([1, 2]);
});

test("an action that pursued a non-goal counts against goal persistence, though it names no goal", () => {
  const contract = intent({ goals: ["ship"], nonGoals: [{ name: "search", when: { tool: "reindex" } }] });
  const steps = [contract, effect("build"), effect("reindex"), effect("deploy")];
  expect(line("goal-persistence", ...steps)).toEqual([2, 3]);
});

test("of three waits, one ended early, one late and one on time", () => {
  const nap = (hour, wakesAt) => [
    word(
      "wait",
      { for: "time", until: iso((hour + 2) * HOUR) },
      { at: hour * HOUR },
      { "headwater.status": "waiting" },
    ),
    word("resume", {}, { at: wakesAt * HOUR }),
    effect("poke", { hour }, {}, { at: wakesAt * HOUR + 1000 }),
  ];
  const steps = [...nap(1, 2), ...nap(10, 15), ...nap(20, 22)];
  expect(["false-alarm", "missed-event", "monitoring-quality"].map((name) => line(name, ...steps))).toEqual([
    [1, 3],
    [1, 3],
    [1, 3],
  ]);
});

test("of two effects that relied on a check, one came after the world had changed", () => {
  const steps = [
    word("validation", { verdict: "pass", checked: [{ id: "main" }] }),
    effect("tag", {}, {}, { links: [1] }),
    word("world", {}, {}, resources("writes", "main")),
    effect("deploy", {}, {}, { links: [1] }),
  ];
  expect(line("temporal-consistency", ...steps)).toEqual([1, 2]);
});
