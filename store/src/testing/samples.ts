import { randomBytes } from "node:crypto";
import { derivedRows } from "../runs/derived-rows.ts";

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

export const stepFacts = (fields = {}) => ({
  ...{ event: "e", step: 1, kind: "tool", name: "step", status: "ok", start: null, end: null, preview: "", text: "" },
  ...{ reads: [], writes: [], resourcesInferred: false, values: [], causes: [] },
  ...fields,
});

export const stamp = (analyzerVersion, settingsDigest = "") => ({ analyzerVersion, settingsDigest });

/** A summary of the run as it stands in the store now. */
export async function summaryOf(
  store,
  runId,
  { analyzerVersion = 1, reviewAt = null, facts = {}, before, ...fields } = {},
) {
  const covers = store.writtenThrough();
  const generation = await store.nextGeneration();
  const [run] = await store.findRuns([runId]);
  const counts = { steps: 1, errors: 0 };
  const summary = { id: runId, name: "run", status: "completed", headline: "", start: null, counts, ...fields };
  const lists = { steps: [], findings: [], sources: [], causes: [], models: [], spending: [], traits: [] };
  const allFacts = { ...lists, measures: {}, ...facts };
  const { rows, written } = derivedRows(store.project, generation, run, summary, allFacts, { before, mayGrow: true });
  return { run, rows, written, stamp: stamp(analyzerVersion), covers, reviewAt };
}

export const summarise = async (store, runId, fields) => store.saveSummaries([await summaryOf(store, runId, fields)]);
