// Two projects' runs, and an example request for each route and MCP tool.
import { createHash } from "node:crypto";
import { logsRequest } from "../../collector/src/testing/otlp.ts";
import { bareCall, says, user } from "./bare-calls.ts";
import { otlpRequest, otlpSpan, toolSpan } from "./spans.ts";

const hex = (text, length) => createHash("sha256").update(text).digest("hex").slice(0, length);
export const traceOf = (run) => hex(run, 32);

/** Its ids and times depend only on `run`, and every text in it holds the marker. `failed` reads what `passed` wrote. */
export function markedRun(run, marker) {
  const failed = run !== "passed";
  const [traceId, from] = [traceOf(run), failed ? 100 : 0];
  const id = (place) => hex(`${run} ${place}`, 16);
  const tool = (place, name, input, output, rest = {}) =>
    toolSpan(name, input, output, { traceId, spanId: id(place), parentSpanId: id(0), at: from + 2 * place, ...rest });
  const order = { order: `ORD-${marker}-55213` };
  const resources = JSON.stringify([{ id: `orders/${marker}` }]);
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": `clerk-${marker}`,
    "headwater.run.id": run,
    "headwater.run.version": failed ? "new" : "old",
    "headwater.task": `task-${marker}`,
  };
  // Only one project's runs break it, so that their drift differs.
  const contract = { goals: [marker], constraints: [{ name: "No finding", when: { tool: "find_a*" } }] };
  const intent = { "headwater.kind": "intent", "headwater.intent.contract": JSON.stringify(contract) };
  const status = failed ? { code: 2, message: `No, says ${marker}.` } : {};
  return [
    otlpSpan({ traceId, spanId: id(0), name: `invoke_agent ${marker}`, at: from, seconds: 9, attributes, status }),
    otlpSpan({ traceId, spanId: id(3), parentSpanId: id(0), name: "intent", at: from, attributes: intent }),
    tool(1, `find_${marker}`, { customer: marker }, order, {
      attributes: { [failed ? "headwater.reads" : "headwater.writes"]: resources, "headwater.effect.target": marker },
    }),
    tool(
      2,
      "refund_order",
      order,
      { by: marker },
      { status, attributes: { "headwater.writes": JSON.stringify([{ id: `file:${marker}/orders.csv` }]) } },
    ),
  ];
}

/** A run that can be replayed: one model call, with its prompt. */
export function decidedRun(marker) {
  const call = bareCall([user(`Greet ${marker}.`)], says(`Hello, dear ${marker}.`), 0, {
    "headwater.run.id": "decided",
  });
  return { ...call, traceId: traceOf("decided") };
}

const DECIDED = "/api/v1/runs/decided";
const RUN = "/api/v1/runs/{run}";
const WINDOW = "/api/ui/runs/{run}";
const JSON_TYPE = { "content-type": "application/json" };

/**
 * By route name. `{run}` and `{marker}` are filled in. A reply must hold its own project's marker, unless it is:
 * - `figures`: it has no text of a run's, and must differ between the projects;
 * - `names: "project"`: it must hold the project's name instead;
 * - `fixed`: the same for every project, with this `status` if it is not 200;
 * - a write: `lands` is a request whose reply it changes, in the caller's project alone.
 */
export const EXAMPLES = {
  listRuns: { url: "/api/v1/runs" },
  countFacets: { url: "/api/v1/facets" },
  listSteps: { url: "/api/v1/steps" },
  exportSteps: { url: "/api/v1/steps.csv" },
  listIncidents: { url: "/api/v1/incidents" },
  getTrackRecord: { url: "/api/v1/track-record", figures: true },
  getCoverage: { url: "/api/v1/reviews", figures: true },
  getBlastRadius: { url: "/api/v1/blast-radius?tool=refund_order" },
  getResourceEdges: { url: `${RUN}/resource-edges` },
  getReport: { url: `${RUN}/report` },
  getBlame: { url: `${RUN}/blame?event=refund_order` },
  getDiagnosis: { url: `${RUN}/diagnosis` },
  getFileHistory: { url: `${RUN}/file-history?file=orders.csv` },
  getWhy: { url: `${RUN}/why?event=refund_order` },
  getSlice: { url: `${RUN}/slice?causes=refund_order` },
  exportSlice: { url: `${RUN}/slice/mermaid?causes=refund_order` },
  exportRunProv: { url: `${RUN}/export/prov` },
  exportRunOtlp: { url: `${RUN}/export/otlp` },
  exportRunEffects: { url: `${RUN}/export/csv` },
  exportCase: { url: `${DECIDED}/case?event=3` },
  planExperiment: { url: `${DECIDED}/experiments/plan`, body: '{ "event": "3" }' },
  listExperiments: { url: `${DECIDED}/experiments` },
  startExperiment: {
    url: `${DECIDED}/experiments`,
    body: '{ "event": "3", "samples": 1 }',
    lands: `${DECIDED}/why?event=3`,
  },
  getCases: { url: `${RUN}/cases?event=2` },
  getBrief: { url: `${RUN}/brief` },
  getEvent: { url: `${RUN}/events/refund_order` },
  getState: { url: `${RUN}/state`, changesWithTime: true },
  getDiff: { url: "/api/v1/runs/passed/diff/{run}" },
  getCohorts: { url: "/api/ui/cohorts" },
  compareCohorts: { url: "/api/v1/compare?by=version&a=old&b=new" },
  getTrends: { url: "/api/v1/trends?by=tool", figures: true },
  getSurvival: { url: "/api/v1/survival", figures: true },
  getScorecard: { url: "/api/v1/scorecard" },

  getSealLog: { url: "/api/v1/audit/log", names: "project", changesWithTime: true },
  getCheckpoint: { url: "/api/v1/audit/checkpoint", names: "project", changesWithTime: true },
  exportBundle: { url: `${RUN}/bundle`, changesWithTime: true },
  getAccessLog: { url: "/api/v1/audit/access", names: "project", changesWithTime: true },
  listHolds: { url: "/api/v1/holds", names: "project" },
  getRetention: { url: "/api/v1/retention", figures: true },
  checkRecords: { url: "/api/v1/audit/records", figures: true },

  getOpening: { url: `${WINDOW}/opening` },
  getEventPage: { url: `${WINDOW}/events` },
  getListPage: { url: `${WINDOW}/list?list=effects` },
  getSliceSummary: { url: `${WINDOW}/slice?text=find_a`, figures: true },
  getDriftWindow: { url: `${WINDOW}/drift`, figures: true },
  getTrail: { url: `${WINDOW}/trail?event=refund_order`, figures: true },
  getWhyWindow: { url: `${WINDOW}/why?event=refund_order` },
  getGraphWindow: { url: `${WINDOW}/graph` },
  getTimeline: { url: `${WINDOW}/timeline` },
  getConversation: { url: `${WINDOW}/conversation` },

  callMcp: { url: "/mcp", ...mcpRequest("tools/call", { name: "find_runs", arguments: {} }) },
  listKeys: { url: "/api/v1/keys" },
  getSession: { url: "/api/ui/session" },
  switchProject: { url: "/api/ui/project", body: '{ "project": "{project}" }', names: "project" },
  listSessions: { url: "/api/v1/sessions" },
  signIn: { url: "/api/ui/sign-in" },

  getOpenApi: { url: "/api/v1/openapi.json", fixed: true },
  getSignInTerms: { url: "/api/ui/sign-in", fixed: true },
  beginSignOn: { url: "/auth/sign-in", fixed: true, status: 303 },
  finishSignOn: { url: "/auth/callback?code=a&state=b", fixed: true, status: 303 },
  signOut: { url: "/api/ui/sign-out", fixed: true },
  checkAlive: { url: "/healthz", fixed: true },
  checkReady: { url: "/readyz", fixed: true },
  getMetrics: { url: "/metrics", fixed: true },

  exportTraces: {
    url: "/v1/traces",
    headers: JSON_TYPE,
    body: otlpRequest(markedRun("sent", "{marker}")),
    lands: "/api/v1/runs/sent/report",
  },
  exportLogs: {
    url: "/v1/logs",
    headers: JSON_TYPE,
    body: JSON.stringify(markedLog("logged", "{marker}")),
    lands: `/api/v1/runs/${traceOf("logged")}/report`,
  },
  importFile: {
    url: "/api/v1/import",
    body: otlpRequest(markedRun("imported", "{marker}")),
    lands: "/api/v1/runs/imported/report",
  },
  annotateRun: {
    url: `${RUN}/annotations`,
    body: '{ "by": "kim", "note": "Noted by {marker}." }',
    lands: `${RUN}/report`,
  },
  triageIncident: {
    url: "/api/v1/incidents/{incident}/triage",
    body: '{ "action": "confirm", "by": "{marker}" }',
    lands: "/api/v1/incidents",
  },
  scoreRun: { url: `${RUN}/scores`, body: '{ "name": "by {marker}", "score": 0 }', lands: `${RUN}/report` },
  reviewRun: { url: `${RUN}/review`, lands: `${RUN}/report` },
  createKey: { url: "/api/v1/keys", body: '{ "name": "made by {marker}", "scope": "read" }', lands: "/api/v1/keys" },
  revokeKey: { url: "/api/v1/keys/{keyId}/revoke", lands: "/api/v1/keys" },
  endSessions: { url: "/api/v1/sessions/end", body: '{ "subject": "{marker}-spare" }', lands: "/api/v1/sessions" },
  rotateSigningKey: { url: "/api/v1/audit/rotate", lands: "/api/v1/audit/log" },
  acknowledgeBreak: { url: "/api/v1/audit/acknowledge", body: '{ "reason": "{marker}" }', fixed: true },
  setRetention: {
    url: "/api/v1/retention",
    body: '{ "contentDays": 9, "structureDays": 90 }',
    lands: "/api/v1/retention",
  },
  placeHold: { url: "/api/v1/holds", body: '{ "run": "failed", "reason": "{marker}" }', lands: "/api/v1/holds" },
  releaseHold: { url: "/api/v1/holds/{hold}/release", lands: "/api/v1/holds" },
  erase: { url: "/api/v1/erasures", body: '{ "run": "passed", "confirm": true }', lands: "/api/v1/runs/passed/report" },
  makeSamples: { url: "/api/ui/samples", lands: "/api/v1/runs" },
};

/** By tool name, the arguments of a call whose answer holds the marker. */
export const TOOL_EXAMPLES = {
  find_runs: {},
  trends: { by: "agent" },
  incidents: {},
  blast_radius: { tool: "refund_order" },
  diff: { a: "passed", b: "{run}" },
  get_run: { run: "{run}" },
  blame: { run: "{run}" },
  why: { run: "{run}", event: "refund_order" },
  file_history: { run: "{run}", file: "orders.csv" },
  slice: { run: "{run}", causes: "refund_order" },
  get_event: { run: "{run}", event: "refund_order" },
};

export function mcpRequest(method, params) {
  const headers = { ...JSON_TYPE, accept: "application/json, text/event-stream" };
  return { headers, body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) };
}

export function markedLog(run, marker) {
  const timeUnixNano = "1700000000000000000";
  return logsRequest({
    traceId: traceOf(run),
    timeUnixNano,
    eventName: `said ${marker}`,
    body: { stringValue: marker },
  });
}
