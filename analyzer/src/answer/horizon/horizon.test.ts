import { expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";
import { effect, word } from "../../testing/words.ts";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const check = (verdict, ...links) => word("validation", { verdict }, { links });
const policies = [{ horizon: { maxDepth: 7, maxValidationDistance: 6, maxBlast: 6 } }];

test("a request, eight searches and a summary that checks them", () => {
  const searches = times(8, (n) => tool("search", { n }, "x", { links: [1] }));
  const { horizon } = explain(declared([word("input"), ...searches, check("pass", ...times(8, (n) => n + 2))]), {
    policies,
  });
  expect(horizon.score).toMatchObject({ depth: 2, validationDistance: 1, blast: 1, value: 0.206 });
});

test("eight chained steps whose first is caught at the seventh", () => {
  const chain = times(8, (n) => (n === 6 ? check("fail", 6) : tool("step", { n }, "x", { links: n ? [n] : [] })));
  const { horizon } = explain(declared(chain), { policies });
  expect(horizon.score).toMatchObject({ depth: 7, validationDistance: 6, blast: 7, blastBeforeCaught: 6, value: 1 });
  expect(horizon.validationDistance).toMatchObject({
    covered: 6,
    actions: 7,
    steps: { median: 3.5, p90: 5.5, max: 6 },
  });
  expect(horizon.blastRadius).toMatchObject({ exact: true, widest: { 0: { descendants: 7 } } });
  expect(explain(declared(chain)).horizon).toMatchObject({
    score: { value: null },
    unmeasured: { score: expect.stringContaining("maxima") },
  });
});

test("a config write, eight unrelated searches, then its check", () => {
  const { horizon } = explain(
    declared([effect("write_config"), ...times(8, (n) => tool("search", { n }, "x")), check("pass", 1)]),
  );
  expect(horizon.validationDistance).toMatchObject({ steps: { max: 9 }, edges: { max: 1 } });
});

test("edge sets of 12 and 14 that share 10 agree by 0.625", () => {
  const chain = times(17, (n) =>
    tool(`t${n}`, n > 2 ? { id: `ID-${1000 + n - 1}` } : {}, `ID-${1000 + n}`, { links: n >= 1 && n <= 12 ? [n] : [] }),
  );
  const { horizon, edgesOf } = explain(declared(chain));
  expect([edgesOf("declared").length, edgesOf("value").length, horizon.edgeAgreement]).toEqual([12, 14, 0.625]);
});

test("state size is the peak of what is produced and still to be used", () => {
  const made = times(3, (n) => tool("make", { n }, `ID-${1000 + n}`));
  const used = times(3, (n) => tool("use", { id: `ID-${1000 + n}` }, "x"));
  expect(explain(declared([...made, ...used])).horizon.stateSize).toBe(3);
  expect(explain(declared(made.flatMap((step, n) => [step, used[n]]))).horizon.stateSize).toBe(1);
});

test("risk, boundaries, recovery cost, time and the causal horizon", () => {
  const { horizon } = explain(
    declared([
      effect("draft", {}, { reversibility: "reversible" }),
      word("checkpoint"),
      effect("deploy", {}, { reversibility: "irreversible" }),
      effect("announce"),
      word("handoff"),
      word("resume"),
      word("approval"),
      word("outcome", { verdict: "bad" }, { at: 100_000, links: [[3, "lineage", "outcome-of"]] }),
    ]),
  );
  expect(horizon).toMatchObject({
    irreversibleRisk: 1.5,
    boundaries: { total: 1, handoff: 1 },
    recoveryCost: { of: "failure", detect: 5, rollBack: 0, replay: 6, externalEffects: 2, total: 13 },
    tier: "several-contexts",
    time: { executionMs: 1500, interactionMs: 500, waitingMs: 4500 },
    causalHorizonMs: 96_500,
  });
});

test("in a large run, descendants are estimated closely, and labelled so", () => {
  const { blastRadius } = explain(declared(times(3000, (n) => tool("step", {}, "x", { links: n ? [n] : [] })))).horizon;
  expect(blastRadius.exact).toBe(false);
  expect(Math.abs(blastRadius.widest[0].descendants - 2999)).toBeLessThan(5);
});
