import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "./layout.ts";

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
  .map(({ kinds, edges }) => ({
    rows: kinds.map((kind, at) => ({ id: `s${at}`, event: { kind } })),
    links: edges
      .filter(([from, to]) => from < to && to < kinds.length)
      .map(([from, to, kind]) => ({ from: `s${from}`, to: `s${to}`, edge: { kind, basis: "inferred" } })),
  }));

test("the layout keeps steps apart, in bounds, and below their causes", () => {
  const property = fc.property(graphs, (graph) => {
    const { boxes, routes, width, height } = layOut({ graph, width: 700 });
    const overlap = (a, b) =>
      a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    expect(boxes.every((box) => box.x >= 0 && box.x + box.width <= width && box.y + box.height <= height)).toBe(true);
    const top = Object.fromEntries(boxes.map(({ row, y }) => [row.id, y]));
    expect(routes).toHaveLength(graph.links.length);
    for (const { link, path } of routes) {
      expect(top[link.from]).toBeLessThan(top[link.to]);
      expect(path).toMatch(/^M[-\d.,LACe]+$/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
