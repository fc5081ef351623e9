import { ATTR } from "@headwater/model";
import { expect, test } from "vitest";
import { storedTable } from "../table.ts";
import { span, summarise } from "../testing/samples.ts";
import { temporaryEngine } from "../testing/temporary-store.ts";

const db = temporaryEngine();

const calls = (...names) => ({
  facts: {
    steps: names.map((name, at) => ({
      ...{ step: at + 1, kind: "tool", name, start: null, end: null, text: `${name} \ud83d` },
      ...{ reads: [], writes: [], tags: [], values: [], causes: [] },
    })),
    findings: names.map((rule) => ({ rule, events: [] })),
  },
});

test("only a run's last whole edition counts, through a crash, a merge and its retirement", async () => {
  let crashAt = null;
  const insert = (table, rows) => (table === crashAt ? Promise.reject(new Error()) : db.engine.insert(table, rows));
  const store = await db.open({ engine: { insert } });
  const counted = async () => ({
    steps: (await store.search.steps({})).steps.map((step) => step.name),
    findings: (await store.search.facets({})).facets.finding.map(({ value }) => value),
  });
  await store.put([span({ attributes: { [ATTR.runId]: "r" } })]);
  await summarise(store, "r", calls("a", "b", "c"));
  crashAt = "runs";
  await expect(summarise(store, "r", calls("x", "y"))).rejects.toThrow();
  expect((await counted()).steps).not.toContain("x");

  crashAt = null;
  await summarise(store, "r", calls("x", "y"));
  expect(await counted()).toEqual({ steps: ["y", "x"], findings: ["x", "y"] });
  await db.engine.command(`OPTIMIZE TABLE ${storedTable("steps", db.engine.cluster)} FINAL`);
  expect(await counted()).toEqual({ steps: ["y", "x"], findings: ["x", "y"] });

  await store.retireRuns(["r"]);
  expect(await counted()).toEqual({ steps: [], findings: [] });
});
