import { randomBytes } from "node:crypto";
import { derivedRows } from "../derived-rows.ts";

export const newTraceId = () => randomBytes(16).toString("hex");

export function span(fields = {}) {
  return {
    signal: "span",
    traceId: newTraceId(),
    spanId: randomBytes(8).toString("hex"),
    parentSpanId: "",
    name: "step",
    kind: 1,
    start: "1700000000000000001",
    end: "1700000000000000002",
    status: { code: "unset", message: "" },
    attributes: {},
    events: [],
    links: [],
    dropped: 0,
    resource: {},
    scope: { name: "test", version: "" },
    ...fields,
  };
}

export const stamp = (analyzerVersion, settingsDigest = "") => ({ analyzerVersion, settingsDigest });

/** Saves a summary of the run as it stands in the store now. */
export async function summarise(store, runId, { analyzerVersion = 1, reviewAt = null, facts = {}, ...fields } = {}) {
  const covers = store.writtenThrough();
  const [run] = await store.findRuns([runId]);
  const summary = { id: runId, name: "run", status: "completed", headline: "", start: null, ...fields };
  const rows = derivedRows(store.project, run, summary, {
    steps: [],
    findings: [],
    models: [],
    measures: {},
    ...facts,
  });
  await store.saveSummaries([{ run, rows, stamp: stamp(analyzerVersion), covers, reviewAt }]);
}
