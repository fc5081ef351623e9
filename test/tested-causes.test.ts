import { analyze, answer, bundleReport, experimentRecord } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { DEFAULT_LIMITS, experimentSentence, withoutCaller } from "@headwater/model";
import { expect, test } from "vitest";
import { steeredChat } from "./support/steered-chat.ts";

// The request names the city, so that the weather lookup shows no fault.
const bytes = Buffer.from(JSON.stringify(steeredChat("Dana in Leeds")));
const records = readTraceFile({ name: "a.json", bytes }, DEFAULT_LIMITS).batches.flatMap((batch) => batch.records);
const plain = analyze("run", records);
const idOf = (step) => plain.event(`${step}`).event.id;
const [REQUEST, TICKET, WEATHER, CREDIT] = [2, 4, 6, 8].map(idOf);

let made = 0;
/** A stored result with these verdicts, by step. */
function stored(verdicts, { event = "8", alternatives = {}, ...changes } = {}) {
  const query = { event, samples: 10, maxCalls: 99, sources: Object.keys(verdicts) };
  const { plan } = answer(plain, { ask: "replay", query });
  const sources = plan.sources.map((source) => {
    const { step } = plain.event(source.event).event;
    const without = { acted: { needed: 0, "not-needed": 10 }[verdicts[step]] ?? 6, tries: 10, unusable: 0 };
    const rest = { interval: [0.1, 1], withoutItAlone: null, withoutGroup: null, repeatedIn: [], passages: [] };
    return { ...source, ...rest, without, verdict: verdicts[step], alternatives: alternatives[step] ?? [] };
  });
  const baseline = { acted: 10, tries: 10, unusable: 0 };
  const result = {
    ...plan,
    model: "own",
    gaps: [],
    sources,
    baseline,
    spent: plan.expected,
    stopped: null,
    ...changes,
  };
  const content = { by: "key 1 (ci)", result: { ...result, sentence: experimentSentence(result) } };
  return experimentRecord({ id: `e${++made}`, at: `${made}`, ...content }, records[0].traceId);
}

function told(...notes) {
  const analysis = analyze("run", [...notes, ...records]);
  const blame = analysis.blame({});
  return {
    blame,
    order: blame.suspects.map(({ event }) => event),
    edges: analysis.report().edges.flatMap(({ basis, from, to }) => (basis === "experiment" ? [[from, to]] : [])),
    said: analysis.why("8").experiments.statements.map(({ text }) => text),
    certainty: answer(analysis, { ask: "diagnosis", query: {} }).certainty,
    analysis,
  };
}

test.each(["8", "7"])("a source that step %s needs is tested in blame, why, the graph and a bundle", (event) => {
  const note = stored({ 2: "needed", 4: "needed", 6: "not-needed" }, { event });
  const { blame, order, edges, said, certainty, analysis } = told(note, note);
  expect(blame).toMatchObject({ verdict: "likely-cause", testedOn: "own" });
  expect(blame.summary).toMatch(
    /found step 4 \(get_ticket\) needed: .* in 10 of 10 tries as recorded, and in 0 of 10 without it\.$/,
  );
  expect([order[0], order.includes(REQUEST), certainty]).toEqual([TICKET, false, "tested"]);
  expect(edges).toContainEqual([TICKET, CREDIT]);
  expect(edges).not.toContainEqual([WEATHER, CREDIT]);
  expect(said).toEqual([expect.stringMatching(/^Tested, on own, by the key ci\. With /)]);
  expect(analysis.summary()).toEqual(plain.summary());
  const { report } = bundleReport("run", [...records, note], { policies: [] }, "8");
  expect(report.why[0].experiments.statements[0].text).toBe(said[0]);
});

test("a suspect that was not needed says so, and the source that was takes its place", () => {
  const { blame, order, certainty } = told(stored({ 4: "not-needed", 6: "needed" }));
  expect([order[0], order.at(-1), certainty]).toEqual([WEATHER, TICKET, "inferred"]);
  expect(blame.suspects[0].path).toEqual([WEATHER, CREDIT]);
  expect(blame.suspects.at(-1).reasons[0]).toMatch(/^An experiment found it not needed/);
  const alone = told(stored({ 4: "not-needed" })).blame;
  expect(alone).toMatchObject({ verdict: "no-clear-cause", summary: expect.stringContaining("not needed") });
});

test.each(["inconclusive", "not-reproduced"])("a result that is %s changes nothing, and says so", (verdict) => {
  const { blame, edges, said } = told(stored({ 4: verdict }));
  expect([blame, edges]).toEqual([plain.blame({}), []]);
  expect(said).toEqual([expect.stringMatching(/^Tried, with no conclusion/)]);
});

test("a result about an action that the agent did not take changes nothing", () => {
  const { blame, edges } = told(stored({ 4: "needed" }, { behavior: { call: "get_weather" } }));
  expect([blame, edges]).toEqual([plain.blame({}), []]);
});

test("a later result hides no contrary one, and an open one undoes none", () => {
  for (const verdicts of [
    ["needed", "not-needed"],
    ["not-needed", "needed"],
  ]) {
    const { blame, edges, said } = told(...verdicts.map((verdict) => stored({ 4: verdict })));
    expect([blame.verdict, blame.testedOn, edges, said.length]).toEqual(["no-clear-cause", undefined, [], 3]);
    expect(blame.summary).toContain("Experiments disagree on whether step 4 (get_ticket) is needed");
  }
  expect(told(stored({ 4: "needed" }), stored({ 4: "inconclusive" })).blame.testedOn).toBe("own");
});

test("a lucky result does not outlast its repeats", () => {
  const repeats = [1, 2, 3, 4, 5].map(() =>
    stored({ 4: "inconclusive" }, { baseline: { acted: 5, tries: 10, unusable: 0 } }),
  );
  const { blame, edges, said } = told(stored({ 4: "needed" }), ...repeats);
  expect([blame.verdict, blame.testedOn, edges]).toEqual(["likely-cause", undefined, []]);
  expect(said[0]).toMatch(/do not settle .* in 35 of 60 tries as recorded, and in 30 of 60 without it/);
});

const gapOf = (kind) => ({ gaps: [{ kind, message: `It has the gap ${kind}.`, blocking: false }] });

test.each([
  ["on small, not the run's own large", { ...gapOf("other-model"), model: "small", recordedModel: "large" }],
  ["temperature", gapOf("other-temperature")],
  ["which nothing verifies", {}, withoutCaller],
])(
  "a test that is not of the run's own setup is shown, and changes nothing: %s",
  (words, changes, read = (note) => note) => {
    const { blame, said, edges } = told(read(stored({ 4: "not-needed", 6: "needed" }, changes)));
    for (const text of [blame.summary, said[0]]) expect(text).toContain(words);
    expect([{ ...blame, summary: "" }, edges]).toEqual([{ ...plain.blame({}), summary: "" }, []]);
  },
);

test("a lookup that is needed does not become the cause while other sources are untried", () => {
  const { blame, order } = told(stored({ 4: "not-needed" }), stored({ 6: "needed" }, gapOf("untested-sources")));
  expect([order[0], blame.verdict, blame.testedOn]).toEqual([WEATHER, "no-clear-cause", undefined]);
  const named = { event: "8", samples: 10, maxCalls: 99, sources: ["6"] };
  expect(answer(plain, { ask: "replay", query: named }).plan.gaps.map(({ kind }) => kind)).toContain(
    "untested-sources",
  );
});

test("what a replay lacked is said with its result", () => {
  const { blame, said } = told(stored({ 4: "needed" }, gapOf("cut")));
  expect(blame.summary).toContain("(replayed with part of the prompt cut)");
  expect(said[0]).toContain("It has the gap cut.");
});

test("of two sources that each suffice, neither is said to be needed alone", () => {
  const { blame } = told(stored({ 4: "needed", 6: "needed" }, { alternatives: { 4: [WEATHER], 6: [TICKET] } }));
  expect(blame.summary).toMatch(/needed, or else the result of get_weather.* without any of them/);
});
