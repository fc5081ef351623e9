import fc from "fast-check";
import { expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";

const SIZE = 9;
const node = fc.integer({ min: 1, max: SIZE });
const dag = fc.uniqueArray(
  fc.record({ a: node, b: node, weak: fc.boolean() }).filter(({ a, b }) => a < b),
  { maxLength: 20, selector: ({ a, b }) => `${a} ${b}` },
);
const all = Array.from({ length: SIZE }, (_, at) => at + 1);

/** Tries every path. */
const reaches = (edges, from, to) => from === to || edges.some(({ a, b }) => a === from && reaches(edges, b, to));

test("slices of random DAGs agree with a brute-force search", () => {
  const property = fc.property(dag, node, node, fc.boolean(), (edges, x, y, context) => {
    const linksOf = (n) => edges.filter(({ b }) => b === n).map(({ a, weak }) => [a, weak ? "context" : "declared"]);
    const run = explain(declared(all.map((n) => tool(`t${n % 2}`, { n }, "x", { links: linksOf(n) }))));
    const strong = edges.filter(({ weak }) => !weak);
    const followed = context ? edges : strong;

    expect(run.sliceSteps({ causes: y, context })).toEqual(all.filter((n) => reaches(followed, n, y)));
    expect(run.sliceSteps({ impact: x, context })).toEqual(all.filter((n) => reaches(followed, x, n)));
    expect(run.sliceSteps({ impact: x, causes: y, context })).toEqual(
      all.filter((n) => reaches(followed, x, n) && reaches(followed, n, y)),
    );
    expect(run.sliceSteps({ impact: x, tool: "t1", context })).toEqual(
      all.filter((n) => reaches(followed, x, n) && n % 2 === 1),
    );

    const verdictOf = (n) =>
      reaches(strong, x, n) ? "would-not-occur" : reaches(edges, x, n) ? "unknown" : "no-recorded-dependency";
    const { verdicts } = run.slice({ without: x }).counterfactual;
    expect(Object.entries(verdicts).map(([id, verdict]) => [run.stepOf(id), verdict])).toEqual(
      all.filter((n) => n !== x).map((n) => [n, verdictOf(n)]),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
