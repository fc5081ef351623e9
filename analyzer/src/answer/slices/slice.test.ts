import { expect, test } from "vitest";
import { call, chat, user } from "../../testing/chat.ts";
import { explain } from "../../testing/spans.ts";

const run = explain(
  chat([
    user("refund the lamp"),
    call("find_order", {}, "ORD-1234"),
    call("get_weather", {}, "rain"),
    call("get_news", {}, "none"),
    call("refund", { id: "ORD-1234" }, "Error: busy"),
    call("get_time", {}, "noon"),
    call("refund", { id: "ORD-1234" }, "ok"),
  ]),
);

test("causes follow strong edges, and one context hop into the deciding model call", () => {
  expect(run.sliceSteps({ causes: "9" })).toEqual([1, 2, 3, 6, 7, 8, 9]);
  expect(run.sliceSteps({ causes: "9", context: true })).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test("impact, and the paths between two events", () => {
  expect(run.sliceSteps({ impact: "find_order" })).toEqual([3, 9, 13]);
  expect(run.sliceSteps({ impact: "2", causes: "9" })).toEqual([2, 3, 9]);
  expect(run.sliceSteps({ impact: "get_weather", causes: "9" })).toEqual([]);
});

test("a narrowed slice still brings the failed attempt along, as context", () => {
  const { events } = run.slice({ causes: "13", declaredOnly: true });
  expect(events.map(({ step, membership }) => `${step} ${membership}`)).toEqual([
    "1 selected",
    "9 context",
    "10 selected",
    "11 selected",
    "12 selected",
    "13 target",
  ]);
});

test("without an edit, the tests after it might differ, and would still run", () => {
  const edited = explain(
    chat([user("Fix it."), call("edit_file", { path: "a.py" }, "ok"), call("bash", { command: "pytest" }, "1 failed")]),
  );
  const { verdicts } = edited.slice({ without: "3" }).counterfactual;
  expect(Object.entries(verdicts).find(([id]) => edited.stepOf(id) === 5)[1]).toBe("might-differ");
});
