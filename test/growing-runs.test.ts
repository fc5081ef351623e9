// A run that arrives in any pieces, and in any order, has at each moment the answers of the whole so far.
import { readdirSync, readFileSync } from "node:fs";
import { analyze, follow } from "@headwater/analyzer";
import { describe, expect, test } from "vitest";
import { declared, ROOT, span, spanId, tool } from "../analyzer/src/testing/spans.ts";
import { SHAPES } from "../bench/analysis/shapes.ts";
import { generate } from "../bench/edges/generate.ts";
import { Random } from "../bench/support/random.ts";
import { runsIn } from "./support/round-trip.ts";

const FOLDERS = ["../collector/fixtures/", "support/fixtures/", "released/0.1.0/sent/"];
const SEEDS = Number(process.env.GROWTH_SEEDS ?? 6);
const policies = [{ humanDecisions: [{ name: "a change", when: { tool: ["update_*", "refund_*", "cancel_*"] } }] }];

const by = (time) => (records) => records.toSorted((a, b) => Number(BigInt(a[time]) - BigInt(b[time])));
const ORDERS = {
  "as they start": by("start"),
  "as they end": by("end"),
  "a little mixed, and some twice": (records, random) =>
    by("end")(records)
      .flatMap((record, at) =>
        (random.chance(0.1) ? [0, 3] : [0]).map((late) => ({ record, at: at + late + random.int(0, 3) })),
      )
      .sort((a, b) => a.at - b.at)
      .map(({ record }) => record),
  "at random": (records, random) =>
    records
      .map((record) => ({ record, at: random.int(0, 1e6) }))
      .sort((a, b) => a.at - b.at)
      .map(({ record }) => record),
};

const answersOf = (analysis) => JSON.stringify([analysis.report(), analysis.summary(), analysis.facts()]);

/** Gives how many steps had to be written out, in all. */
function grow(records, random, tail) {
  const add = follow("run", { policies, tail });
  const rows = [];
  let [mark, written] = [undefined, 0];
  for (let at = 0; at < records.length; ) {
    const piece = records.slice(at, at + random.int(1, 3));
    at += piece.length;
    const analysis = add(piece);
    const { steps } = analysis.facts(mark);
    for (const step of steps) rows[step.step - 1] = step;
    [mark, written, rows.length] = [analysis.mark(), written + steps.length, analysis.summary().counts.steps];
    if (at < records.length && !random.chance(4 / records.length)) continue;
    const whole = analyze("run", records.slice(0, at), { policies });
    if (answersOf(analysis) !== answersOf(whole))
      expect(JSON.parse(answersOf(analysis))).toEqual(JSON.parse(answersOf(whole)));
    expect(rows).toEqual(whole.facts().steps);
  }
  return written;
}

describe.each(Object.keys(ORDERS))("records that come %s", (order) => {
  const check = (records, seed) => {
    const random = new Random(seed);
    grow(ORDERS[order](records, random), random, random.pick([1, 2, 5]));
  };

  test("in generated conversations", () => {
    for (let seed = 0; seed < SEEDS; seed++) check(generate(seed).records, seed);
  });

  test("in every sample file", () => {
    const files = FOLDERS.map((folder) => new URL(folder, import.meta.url)).flatMap((folder) =>
      readdirSync(folder).map((name) => new URL(name, folder)),
    );
    for (const [seed, file] of files.entries())
      for (const { records } of runsIn("run", readFileSync(file))) check(records, seed);
  });
});

test.each(["chain", "fan-out", "one value in every step", "resent history"])(
  "in a long %s, old steps are left alone",
  (shape) => {
    const records = ORDERS["as they end"](SHAPES[shape](shape === "resent history" ? 2000 : 200));
    // Analysed whole each time, it would write a quarter of the square.
    expect(grow(records, new Random(1), 4)).toBeLessThan(10 * records.length);
  },
);

describe("what comes long after the steps that it bears on", () => {
  const filler = Array.from({ length: 200 }, (_, at) =>
    tool("get_page", { at }, `Page ${at} is about ${"nothing much ".repeat(30)}`),
  );
  const after = (first, last) => {
    const add = follow("run", { tail: 2 });
    const records = declared([...first, ...filler, ...last]);
    const mark = add(records.slice(0, -last.length)).mark();
    const analysis = add(records.slice(-last.length));
    expect(answersOf(analysis)).toBe(answersOf(analyze("run", records)));
    return { report: analysis.report(), written: analysis.facts(mark).steps.map(({ step }) => step) };
  };

  test.each([
    ["an id", "ORD-58461"],
    ["an amount", 1284.15],
    ["a date", "2026-03-09"],
    ["a passage", "please send the parcel to the side door and ring the bell twice"],
  ])("%s that is first used then is found where it was given", (_, value) => {
    const given =
      "ORD-58461 came to $1,284.15 on 9 March 2026: please send the parcel to the side door and ring the bell twice";
    const { report, written } = after([tool("get_order", {}, given)], [tool("update_order", { value }, "ok")]);
    expect(report.effects[0].arguments).toMatchObject([{ grounding: "copied", origin: spanId(1) }]);
    expect(written[0]).toBeGreaterThan(190);
  });

  test("a retry recovers an old error, and only that step is written again", () => {
    const pay = (options) => tool("pay", { id: "INV-2291" }, "ok", options);
    const { written } = after([pay({ error: "Busy" })], [pay()]);
    expect([written[0], written[1] > 190]).toEqual([1, true]);
  });

  test("a name that is learnt late is found in what was said before", () => {
    const said = [{ "headwater.kind": "output", "headwater.output": "I will ask anna maria lind" }];
    const { report } = after(
      [tool("get_note", {}, "see anna maria lind"), said],
      [tool("get_user", { name: "Anna Maria Lind" }, "")],
    );
    expect(report.edges).toContainEqual(expect.objectContaining({ from: spanId(1), to: spanId(2), kind: "value" }));
  });

  test.each([
    ["is revised away", { name: "Bo" }, { "headwater.revision": 2 }, {}],
    ["turns out to have been spelt another way first", { name: "ANNA LIND" }, {}, { spanId: spanId(999), at: 200_900 }],
  ])("a name that %s is forgotten", (_, input, attributes, options) => {
    const first = declared([
      ...filler,
      tool("get_user", { name: "Anna Lind" }, "", {}, { "headwater.revision": 1 }),
      tool("get_note", {}, "see anna lind"),
      [{ "headwater.kind": "output", "headwater.output": "I will ask anna lind" }],
    ]);
    const late = span(201, { ...tool("get_user", input, "")[0], ...attributes }, { parent: ROOT, ...options });
    const add = follow("run", { tail: 8 });
    add(first);
    expect(answersOf(add([late]))).toBe(answersOf(analyze("run", [...first, late])));
  });

  test("a heartbeat starts nothing again", () => {
    const beat = (n, at) =>
      span(n, { "headwater.kind": "run", "headwater.announces": spanId(ROOT) }, { at, ms: 0, parent: ROOT });
    const records = [beat(9000, 0), ...declared(filler).slice(1)];
    const add = follow("run", { tail: 2 });
    const mark = add(records).mark();
    const analysis = add([beat(9001, 300_000)]);
    expect(analysis.facts(mark).steps).toHaveLength(2);
    expect(analysis.event(spanId(ROOT))).toEqual(analyze("run", [...records, beat(9001, 300_000)]).event(spanId(ROOT)));
  });
});
