import { SCORE, SCORE_EVENT } from "@headwater/model";
import { expect, test } from "vitest";
import { LOSSES } from "../../testing/erase.ts";
import { declared, explain, log, nanos, ROOT, span, spanId, TRACE, tool } from "../../testing/spans.ts";
import { word } from "../../testing/words.ts";

const model = (id) => [{ "gen_ai.operation.name": "chat", "gen_ai.response.id": id }];
const steps = [tool("get_order", {}, "ok"), model("resp-1"), model("same"), model("same")];
const plain = declared(steps);
const attributesOf = (given) => Object.fromEntries(Object.entries(given).map(([key, one]) => [SCORE[key] ?? key, one]));
const evaluation = (given, options) => log(SCORE_EVENT, 864e5, attributesOf(given), options);

test.each([
  [{ label: "fail" }, true],
  [{ label: "Thumbs Down", value: 5 }, true],
  [{ label: "not_relevant" }, true],
  [{ value: false }, true],
  [{ score: false }, true],
  [{ score: 0.49 }, true],
  [{ score: 0.5 }, false],
  [{ score: true }, false],
  [{ score: -3 }, false],
  [{ value: 0 }, false],
  [{ value: 0.1, label: "pass" }, false],
  [{ label: "did not fail" }, false],
  [{ "error.type": "timeout" }, false],
])("%j is low: %s, with or without its content", (given, isLow) => {
  const records = [...plain, evaluation({ name: "check", ...given })];
  for (const loss of [LOSSES.nothing, LOSSES.content]) {
    const run = explain(records.map(loss));
    expect([run.scores[0].isLow, run.summary().hasLowScore]).toEqual([isLow, isLow]);
  }
});

test("a log record, a span and a span event are each listed once, and change nothing else", () => {
  const attributes = attributesOf({ name: "c", value: 3 });
  const events = [{ name: SCORE_EVENT, time: nanos(9000), attributes }];
  const records = [
    ...declared(steps.with(1, [steps[1][0], { events }])),
    evaluation({ name: "a", score: 1 }, { of: 1 }),
    span(99, attributesOf({ name: "b", score: 1 }), { name: SCORE_EVENT, parent: ROOT }),
  ];
  const run = explain([...records, ...records].reverse());
  expect(run.scores.map(({ name, event }) => [name, event])).toEqual([
    ["c", spanId(2)],
    ["b", undefined],
    ["a", spanId(1)],
  ]);
  expect({ ...run.report(), scores: [] }).toEqual(explain(plain).report());
});

test.each([
  ["resp-1", spanId(2)],
  ["same", undefined],
  ["absent", undefined],
])("the response id %s ties a score to a call only if just one has it", (id, event) => {
  const { scores } = explain([...plain, evaluation({ name: "check", "gen_ai.response.id": id })]);
  expect(scores[0].event).toBe(event);
});

test("words are content, unless they are a name from code or a known label", () => {
  const kept = (given) => LOSSES.content(evaluation(given)).attributes;
  expect(kept({ name: "tone_check", label: "FAIL" })).toMatchObject(
    attributesOf({ name: "tone_check", label: "FAIL" }),
  );
  expect(JSON.stringify(kept({ name: "Was Ann happy?", label: "Ann", explanation: "Ann" }))).not.toContain("Ann");
});

test("a bad outcome counts as a low score, and a score that comes first says so", () => {
  expect(explain(declared([word("outcome", { verdict: "bad" })])).summary().hasLowScore).toBe(true);
  expect(explain([evaluation({ score: 0 })]).summary()).toMatchObject({
    status: "unknown",
    traceIds: [TRACE],
    headline: expect.stringContaining("Only a score"),
  });
});
