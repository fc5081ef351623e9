import { expect, test } from "vitest";
import { declared, explain, tool } from "../../testing/spans.ts";

const run = explain(
  declared([
    tool("get_order", { id: "A" }, { notes: "filler ".repeat(5000), total: 284.15 }),
    tool("get_invoice", { id: "B" }, { due: 4865.5, city: "Zürich" }),
    tool("get_letter", { id: "C" }, "You owe $4,865.50, or 1284.15 (a+b) a month."),
    tool("get_stock", { id: "D" }, "", { error: "The depot in Zurich is down" }),
  ]),
);
const page = (query) => run.ask("eventPage", { steps: true, ...query });

test.each([
  ["$284.15", [1]],
  [" total: 284.15 ", [1]],
  ["284.15", [1, 3]],
  ["€ 4865.50", [2, 3]],
  ["4,865.5", [2, 3]],
  ["$284.10", []],
  ["$284", []],
  ["zurich ", [2, 4]],
  ["(a+b)", [3]],
  ["get_st", [4]],
  ["  ", [1, 2, 3, 4]],
])("%j finds the steps %j", (text, steps) => {
  expect(page({ text }).events.map(({ step }) => step)).toEqual(steps);
});

test("a match is shown as the payload spells it, and failed steps can be picked out", () => {
  expect(page({ text: "$4865.50" }).events.map(({ match }) => match.text)).toEqual(["4865.5", "4,865.50"]);
  expect(page({ text: "zurich", failed: true })).toMatchObject({ total: 1, events: [{ step: 4 }] });
});
