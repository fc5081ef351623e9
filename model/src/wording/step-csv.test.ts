import { expect, test } from "vitest";
import { stepCsvRow } from "./step-csv.ts";

const step = { run: { id: "r", name: "n" }, step: 1, start: null, reads: [], writes: [] };

test.each([
  ["=1+1", `"'=1+1"`],
  ["\t\r @SUM(A1)", `"'@SUM(A1)"`],
  ["-2+3", `"'-2+3"`],
  ["＝1", `"'＝1"`],
  ["a;=1+1", `"a;'=1+1"`],
  ['say "hi",\n=now', `"say ""hi"", =now"`],
  ["1234567890123456", `"'1234567890123456"`],
  ["退款", `"退款"`],
])("%j is the cell %s", (preview, cell) => {
  expect(stepCsvRow({ ...step, preview })).toContain(`,${cell},`);
});
