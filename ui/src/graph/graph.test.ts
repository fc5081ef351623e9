import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { around, MOST_STEPS, stepGraph } from "./drawn-graph.ts";
import { layOut } from "./layout.ts";

const step = (number, more = {}) => ({ id: `s${number}`, kind: "tool", step: number, ...more });
const edge = (from, to, kind = "value") => ({ from, to, kind, basis: "inferred", confidence: 1 });
const ends = (graph) => graph.links.map(({ from, to }) => [from, to]);

describe("what is drawn", () => {
  test("an edge between containers runs from the last step of one to the first of the other", () => {
    const graph = stepGraph({
      events: [
        { id: "first", kind: "attempt" },
        { id: "second", kind: "attempt" },
        ...[1, 2].map((number) => step(number, { parent: "first" })),
        ...[3, 4].map((number) => step(number, { parent: "second" })),
      ],
      edges: [edge("first", "second", "lineage")],
    });
    expect(graph.steps.map(({ id }) => id)).toEqual(["s1", "s2", "s3", "s4"]);
    expect(ends(graph)).toEqual([["s2", "s3"]]);
  });

  test("plumbing's edges go to the step around it, and never to a sibling", () => {
    const graph = stepGraph({
      events: [
        { id: "run", kind: "run" },
        ...[1, 2].map((number) => step(number, { parent: "run" })),
        { id: "inner", kind: "other", parent: "s1" },
        { id: "loose", kind: "other", parent: "run" },
      ],
      edges: [edge("inner", "s2"), edge("loose", "s1")],
    });
    expect(ends(graph)).toEqual([["s1", "s2"]]);
  });

  test("a large run is cut to the steps near the selection, and its distant causes", () => {
    const events = Array.from({ length: 5000 }, (_, at) => step(at + 1));
    const part = around(stepGraph({ events, edges: [edge("s1", "s4000"), edge("s2", "s3")] }), "s4000");
    expect(part.steps.length).toBeLessThanOrEqual(MOST_STEPS);
    expect(part.steps.map(({ id }) => id)).toEqual(expect.arrayContaining(["s1", "s3999", "s4000", "s4001"]));
    expect(ends(part)).toEqual([["s1", "s4000"]]);
  });
});

const graphs = fc
  .record({
    kinds: fc.array(fc.constantFrom("input", "model", "tool", "output"), { minLength: 2, maxLength: 30 }),
    edges: fc.uniqueArray(
      fc.tuple(fc.nat(29), fc.nat(29), fc.constantFrom("value", "prompted", "lineage", "context")),
      {
        maxLength: 60,
        size: "max",
        selector: String,
      },
    ),
  })
  .map(({ kinds, edges }) =>
    stepGraph({
      events: kinds.map((kind, at) => step(at, { kind })),
      edges: edges.filter(([from, to]) => from < to).map(([from, to, kind]) => edge(`s${from}`, `s${to}`, kind)),
    }),
  );

test("the layout keeps steps apart, in bounds, and below their causes", () => {
  const property = fc.property(graphs, (graph) => {
    const { boxes, routes, width, height } = layOut({ graph, width: 700 });
    const overlap = (a, b) =>
      a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    expect(boxes.every((box) => box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height)).toBe(true);
    const top = Object.fromEntries(boxes.map(({ event, y }) => [event.id, y]));
    expect(routes).toHaveLength(graph.links.length);
    for (const { link, path } of routes) {
      expect(top[link.from]).toBeLessThan(top[link.to]);
      expect(path).toMatch(/^M[-\d.,LACe]+$/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
