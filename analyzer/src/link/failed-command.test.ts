import { eventLine } from "@headwater/model";
import { expect, test } from "vitest";
import { declared, explain, tool } from "../testing/spans.ts";
import { failureInCheck } from "./actions/failure-in-check.ts";

test.each([
  ["> Build error occurred\n[TypeError: f is not a function]", "[TypeError: f is not a function]"],
  ["Failed to compile.\n\nSyntaxError: Unexpected token", "SyntaxError: Unexpected token"],
  ["Build failed\nSee the log.", "Build failed"],
  ["FAILED test_cart.py::test_total\nValueError: no items", "FAILED test_cart.py::test_total"],
])("a failed check is quoted by the line that says most: %j", (output, line) => {
  expect(failureInCheck(output)).toBe(line);
});

test("a step's row holds no terminal codes", () => {
  const printed = "\x1b[?25l\x1b[2K\x1b[36mReady\x1b[39m now";
  const { events } = explain(declared([tool("get_a", {}, printed), tool("get_b", {}, { text: printed })]));
  const rows = events.filter(({ kind }) => kind === "tool").map(eventLine);
  expect(rows).toEqual(["Ready now", "Ready now"]);
});
