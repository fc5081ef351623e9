import { expect, test } from "vitest";
import { declared, explain, nanos, tool } from "../../testing/spans.ts";

const steps = [
  tool("get_rates", { zone: "EU" }, { rate: "R-7731" }),
  tool("get_order", { order: "ORD-55213" }, { total: 412.5 }),
];
const passing = declared(steps);
const failing = declared([...steps, tool("refund", { order: "ORD-55213" }, {}, { error: "No." })], {
  "headwater.run.status": "failed",
});

/** Each is made a day after the one before, on the run as it then stands. */
const annotated = (records, ...annotations) =>
  annotations.reduce(
    (all, given, day) =>
      all.concat(
        explain(all).ask("draftAnnotation", { given: { by: "kim", ...given }, atNanos: nanos((day + 1) * 864e5) })
          .record,
      ),
    records,
  );

test("notes and scores change nothing else in a report, even of a waiting run", () => {
  const waiting = declared([...steps, [{ "headwater.kind": "wait", "headwater.status": "waiting" }]]);
  expect(explain(waiting).run.status).toBe("waiting");
  for (const records of [passing, failing, waiting]) {
    const report = explain(annotated(records, { note: "Seen.", score: 0.5 }, { event: 1, score: 0 })).report();
    expect({ ...report, annotations: [] }).toEqual(explain(records).report());
    expect(report.annotations).toEqual([
      { by: "kim", at: nanos(864e5), note: "Seen.", score: 0.5 },
      { by: "kim", at: nanos(2 * 864e5), event: report.events[1].id, score: 0 },
    ]);
  }
});

test("a corrected cause leads, as a person's, and the ranker's suspects follow", () => {
  const before = explain(failing).attribution;
  const run = explain(annotated(failing, { event: "get_rates", cause: true, class: "world", note: "Old rates." }));
  expect(run.attribution).toMatchObject({ verdict: "named-cause", namedBy: "kim", distance: { steps: 2 } });
  expect(run.attribution.summary).toContain(
    "A person, kim (name not verified), says that it began at step 1 (get_rates): “Old rates.”",
  );
  const [first, ...rest] = run.attribution.suspects;
  expect([first.class, first.signals[0]]).toEqual(["world", "annotation"]);
  expect(rest).toEqual(before.suspects.filter(({ event }) => event !== first.event));
  expect(run.annotations[0].cause).toBe("corrected");
});

test("confirming keeps the first suspect and its evidence", () => {
  const [suspect] = explain(failing).attribution.suspects;
  const run = explain(annotated(failing, { cause: true }));
  expect(run.annotations).toMatchObject([{ cause: "confirmed", event: suspect.event }]);
  expect(run.attribution.suspects[0].signals).toEqual([...suspect.signals, "annotation"]);
  expect(() => annotated(passing, { cause: true })).toThrow("no suspect to confirm");
});

test.each([
  [passing, [{ score: 0 }], "failed", "no-clear-cause"],
  [passing, [{ event: 1, cause: true }], "failed", "named-cause"],
  [failing, [{ score: 1 }], "completed", undefined],
  [passing, [{ event: 1, cause: true }, { score: 0 }], "failed", "named-cause"],
  [passing, [{ event: 1, cause: true }, { score: 1 }, { score: 0 }], "failed", "no-clear-cause"],
])("the latest verdict wins, whatever the order or number of deliveries (%#)", (base, annotations, status, verdict) => {
  const records = annotated(base, ...annotations);
  const run = explain([...records, ...records].reverse());
  expect([run.run.status, run.attribution?.verdict]).toEqual([status, verdict]);
  expect(run.annotations).toHaveLength(annotations.length);
});
