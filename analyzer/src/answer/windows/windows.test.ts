import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { explain, span, toolAttributes } from "../../testing/spans.ts";
import { boundedGap } from "./citations.ts";
import { driftWindows } from "./drift-window.ts";
import { graphWindow } from "./graph-window.ts";
import { stepGraph } from "./step-graph.ts";

const step = (number, more = {}) => ({ id: `s${number}`, kind: "tool", step: number, ...more });
const edge = (from, to, kind = "value") => ({ from, to, kind, basis: "inferred", confidence: 1 });
const drawn = (events, edges, query = {}) =>
  graphWindow(
    stepGraph(
      events.filter((event) => event.step),
      events,
      edges,
    ),
    query,
  );
const ends = ({ graph }) => graph.links.map(({ from, to }) => [from, to]);
const ids = ({ graph }) => graph.rows.map(({ id }) => id);

describe("the graph", () => {
  test("an edge between containers runs from the last step of one to the first of the other", () => {
    const events = [
      { id: "first", kind: "attempt" },
      { id: "second", kind: "attempt" },
      ...[1, 2].map((number) => step(number, { parent: "first" })),
      ...[3, 4].map((number) => step(number, { parent: "second" })),
    ];
    const part = drawn(events, [edge("first", "second", "lineage")]);
    expect(ids(part)).toEqual(["s1", "s2", "s3", "s4"]);
    expect(ends(part)).toEqual([["s2", "s3"]]);
  });

  test("plumbing's edges go to the step around it, and never to a sibling", () => {
    const events = [
      { id: "run", kind: "run" },
      ...[1, 2].map((number) => step(number, { parent: "run" })),
      { id: "inner", kind: "other", parent: "s1" },
      { id: "loose", kind: "other", parent: "run" },
    ];
    expect(ends(drawn(events, [edge("inner", "s2"), edge("loose", "s1")]))).toEqual([["s1", "s2"]]);
  });

  test("a large run is cut to the steps near the selection, and its distant causes", () => {
    const events = Array.from({ length: 5000 }, (_, at) => step(at + 1));
    const part = drawn(events, [edge("s1", "s4000"), edge("s2", "s3")], { event: "s4000" });
    expect(ids(part).length).toBeLessThanOrEqual(300);
    expect(ids(part)).toEqual(expect.arrayContaining(["s1", "s3999", "s4000", "s4001"]));
    expect(ends(part)).toEqual([["s1", "s4000"]]);
    expect(ids(drawn(events, [], { event: "s4000", at: 900 }))).toContain("s900");
  });

  const rounds = [1, 1, 1, 2, 2, 3].map((round, at) => step(at + 1, { round, effect: at === 1 }));
  const edges = [edge("s1", "s2"), edge("s1", "s4"), edge("s2", "s5"), edge("s5", "s6")];

  test("a fold counts its steps, and like edges between folds become one", () => {
    const part = drawn(rounds, edges, { fold: "round" });
    expect(part.units).toEqual(["round"]);
    expect(part.graph.rows[0].fold).toMatchObject({ steps: 3, effects: 1, open: false });
    expect(part.graph.links.map(({ from, to, count }) => [from, to, count])).toEqual([
      ["fold s1", "fold s4", 2],
      ["fold s4", "s6", 1],
    ]);
  });

  test.each([{ unfold: "4" }, { event: "s5" }])("a fold opens for %o", (query) => {
    expect(ids(drawn(rounds, edges, { fold: "round", ...query }))).toEqual(["fold s1", "fold s4", "s4", "s5", "s6"]);
  });

  test("however it is folded, each step is in exactly one row", () => {
    const number = fc.option(fc.integer({ min: 1, max: 2 }), { nil: undefined });
    const places = fc.array(fc.record({ round: number, attempt: number, loop: number }), { maxLength: 30 });
    const property = fc.property(places, fc.constantFrom("round", "attempt", "loop"), fc.nat(9), (all, fold, open) => {
      const events = all.map((place, at) => step(at + 1, place));
      const covered = drawn(events, [], { fold, unfold: `${open}` }).graph.rows.flatMap(({ event, fold }) =>
        Array.from({ length: fold ? (fold.open ? 0 : fold.steps) : 1 }, (_, at) => event.step + at),
      );
      expect(covered).toEqual(events.map((event) => event.step));
    });
    fc.assert(property, { seed: 1 });
  });
});

const DAY = 86_400_000;
const tool = (n, options = {}, more = {}) => span(n, { ...toolAttributes(`read_${n}`, {}, "ok"), ...more }, options);

describe("the timeline", () => {
  const pause = { at: 1500, ms: 3 * DAY };
  test.each([
    ["a wait", [span(2, { "headwater.kind": "wait" }, pause)]],
    ["a tool call", [tool(2, pause)]],
    ["silence", []],
  ])("three days of %s do not flatten three seconds of work", (_, between) => {
    const records = [tool(1, { at: 0, ms: 1500 }), ...between, tool(3, { at: 1500 + 3 * DAY, ms: 1500 })];
    const { marks, folds, ticks } = explain(records).ask("timeline", {});
    expect(folds.map(({ ms }) => ms)).toEqual([3 * DAY]);
    for (const { from, to } of [marks[0], marks.at(-1)]) expect(to - from).toBeGreaterThan(0.4);
    expect(ticks.at(-1).value - ticks[0].value).toBe(3 * DAY + 3000);
  });

  test("steady work is drawn to scale", () => {
    const { marks, folds } = explain([tool(1), tool(2), tool(3)]).ask("timeline", {});
    expect(folds).toEqual([]);
    expect(marks.map(({ from }) => from)).toEqual([0, 0.4, 0.8]);
  });

  test("made-up times give way to the order of the steps", () => {
    const records = [1, 9].map((n) => tool(n, {}, { "headwater.invented_time": "all" }));
    const { timed, marks } = explain(records).ask("timeline", {});
    expect(timed).toBe(false);
    expect(marks.map(({ from }) => from)).toEqual([0, 0.5]);
  });

  test("a range that runs backwards is refused", () => {
    expect(() => explain([tool(1)]).ask("timeline", { from: 0.5, to: 0.2 })).toThrow("less than");
  });
});

test("a large run's answers are bounded, and still count and reach every step", () => {
  const records = Array.from({ length: 3100 }, (_, at) => tool(at + 1, at === 3099 ? { error: "refused" } : {}));
  const analysis = explain(records, { failed: true });
  const { report, cutAt, totals, stretches } = analysis.ask("opening");
  const total = (parts) => parts.reduce((sum, { steps }) => sum + steps, 0);
  expect([cutAt, totals.steps, total(stretches)]).toEqual([50, 3100, 3100]);
  expect(report.events.length).toBeLessThan(100);
  expect(report.events.map(({ id }) => id)).toContain(report.attribution.surface);

  const { marks } = analysis.ask("timeline", {});
  expect(marks.length).toBeLessThanOrEqual(101);
  expect(total(marks)).toBe(3100);
  expect(analysis.ask("eventPage", { steps: true, offset: 3099 }).events.map(({ step }) => step)).toEqual([3100]);
  expect(analysis.ask("eventPage", { text: "READ_2999" }).total).toBe(1);
});

test("a long drift series is thinned, and keeps a lone peak, a lone crossing and the chosen action's neighbours", () => {
  const steps = Array.from({ length: 10_000 }, (_, at) => step(at + 1));
  const odd = { 4321: { norm: 0.9 }, 4330: { norm: 0.6 }, 7007: { authority: 0.3 } };
  const series = steps.map(({ id, step }) => ({ event: id, norm: 0.4, authority: 0, ...odd[step] }));
  const windowOn = driftWindows({ series, threshold: 0.5, revisions: [], flagged: { event: "s4321" } }, steps);
  const { points, actions, flaggedStep } = windowOn({ event: "s2222" });
  expect([actions, flaggedStep]).toEqual([10_000, 4321]);
  expect(points.length).toBeLessThan(600);
  expect(points.map(({ action }) => action)).toEqual(expect.arrayContaining([1, 2221, 2223, 4321, 4331, 7007, 10_000]));
});

test("a call with very many earlier attempts is explained in bounds, with the true count", () => {
  const records = Array.from({ length: 301 }, (_, at) =>
    span(at + 1, toolAttributes("poll", { job: "J-100" }, "busy"), { error: "busy" }),
  );
  const analysis = explain(records);
  expect(analysis.why("301").priorAttempts.statements).toHaveLength(300);
  const { priorAttempts, events } = analysis.ask("whyWindow", { event: "301" });
  expect(priorAttempts.statements[0].text).toContain("Of 300 entries, 100 in the middle are left out");
  expect(priorAttempts.statements.at(-1).text).toContain("Step 300");
  expect(events).toHaveLength(201);
});

test("findings are counted whole and read by the page", () => {
  const refund = (n) => span(n, toolAttributes("refund_order", { order: "ORD-70412" }, "done"));
  const analysis = explain(Array.from({ length: 70 }, (_, at) => refund(at + 1)));
  const { findings } = analysis.report();
  const { entries, total } = analysis.ask("opening").findingGroups[0];
  const [{ rule, severity }] = entries;
  const ofRule = findings.filter((finding) => finding.rule === rule && finding.severity === severity);
  expect(total).toBeGreaterThan(60);
  expect(analysis.ask("listPage", { list: "findings", of: `${rule} ${severity}`, offset: 55, limit: 5 })).toEqual({
    entries: ofRule.slice(55, 60),
    total: ofRule.length,
  });
});

test("a gap that concerns many events lists the first, and says so", () => {
  const events = Array.from({ length: 1200 }, (_, at) => `s${at}`);
  expect(boundedGap({ kind: "missing-usage", message: "No usage.", events })).toMatchObject({
    message: "No usage. The first 50 of its 1,200 events are listed.",
    events: events.slice(0, 50),
  });
});

test("a why window holds the events that its gaps cite", () => {
  const records = [
    span(1, toolAttributes("get_note", {}, "ok"), { dropped: 2 }),
    span(2, toolAttributes("pay", {}, "ok")),
  ];
  const { gaps, events } = explain(records).ask("whyWindow", { event: "pay" });
  expect(gaps.flatMap((gap) => gap.events)).toContain(events.find(({ name }) => name === "get_note")?.id);
});
