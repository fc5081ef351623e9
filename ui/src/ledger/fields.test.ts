import { expect, test } from "vitest";
import { fieldsLine } from "./fields.ts";

test("a long text leaves room for the fields after it", () => {
  const line = fieldsLine(JSON.stringify({ memo: "kettle ".repeat(100), to: { iban: "GB29" }, amount: 4865.5 }));
  expect(line).toMatch(/^memo: kettle .{60,80}…, to: iban: GB29, amount: 4865\.5$/);
});
