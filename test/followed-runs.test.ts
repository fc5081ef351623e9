import { splitRecord } from "@headwater/model";
import { expect, test } from "vitest";
import { withAnalysis } from "../server/src/analysis/followed.ts";
import { span } from "../store/src/testing/samples.ts";

const traceId = "a".repeat(32);
const newRecord = () => {
  const record = span({ traceId });
  const { structure, content } = splitRecord(record);
  return Buffer.from(`${[traceId, record.spanId, structure, content].join("\t")}\n`);
};

test("a process asks for all the records if it lacks the earlier ones, or if one was committed behind its cursor", () => {
  const give = (readable, after, records) => {
    const subject = { run: { id: "r", revision: `${readable}`, readable }, silenceMs: 0 };
    return withAnalysis({ subject, after, settings: {} }, records, (analysis) => analysis.summary().counts.events);
  };
  expect(give(2, "1", [newRecord()])).toEqual({ lacks: "records" });
  expect(give(1, undefined, [newRecord()])).toEqual({ result: 1 });
  expect(give(2, "1", [newRecord()])).toEqual({ result: 2 });
  expect(give(4, "2", [newRecord()])).toEqual({ lacks: "records" });
});
