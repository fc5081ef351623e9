// What is left of whole runs once their content is erased.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { groupRuns, joinRecord, splitRecord } from "@headwater/model";
import { expect, test } from "vitest";
import { realTraces } from "./support/real-traces.ts";

const rejoined = (record, lost) => joinRecord(record.traceId, record.spanId, { ...splitRecord(record), ...lost });
const erased = (records) => records.map((record) => rejoined(record, { content: "" }));

/** The calls that have a record of their own, which says what they are. A command is a check only by its content. */
function callsIn(records) {
  return analyze("run", records)
    .report()
    .events.map((event) => (event.kind === "validation" ? { ...event, kind: "tool", inferred: [] } : event))
    .filter(({ kind, inferred = [] }) => /^(tool|model)$/.test(kind) && !/event|kind/.test(inferred))
    .map(({ id, kind, name, model, start, end, usage }) => [
      id,
      kind,
      kind === "tool" ? name : model,
      start,
      end,
      usage,
    ]);
}

function expectShapesKept(folder) {
  for (const name of readdirSync(folder)) {
    const { batches } = readTraceFile({ name, bytes: readFileSync(join(folder, name)) });
    const all = batches.slice(0, 10).flatMap(({ records }) => records);
    const runs = groupRuns(all);
    expect(all.map((record) => rejoined(record))).toEqual(all);
    expect([...groupRuns(erased(all)).keys()]).toEqual([...runs.keys()]);
    for (const records of runs.values()) expect.soft(callsIn(erased(records)), name).toEqual(callsIn(records));
  }
}

test("the samples keep their runs, calls, times and usage", () => {
  expectShapesKept(join(import.meta.dirname, "../collector/fixtures"));
});

test.for(["atif", "chat", "claude-code", "codex", "jaeger", "langfuse", "otlp", "span-dumps"])(
  "so do the real traces in %s",
  (folder, context) => expectShapesKept(realTraces(context, folder)),
);
