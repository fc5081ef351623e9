import { analyze } from "../analysis.ts";
import { answer } from "../questions.ts";

export const TRACE = "a".repeat(32);
const EPOCH = 1_700_000_000_000n;

export const nanos = (ms) => `${(EPOCH + BigInt(ms)) * 1_000_000n}`;
export const spanId = (n) => n.toString(16).padStart(16, "0");

/** Span number `n` starts at n seconds and lasts half of one, unless told otherwise. */
export function span(n, attributes = {}, { parent, links = [], at = n * 1000, ms = 500, error, ...rest } = {}) {
  return {
    signal: "span",
    traceId: TRACE,
    spanId: spanId(n),
    parentSpanId: parent ? spanId(parent) : "",
    name: `span ${n}`,
    kind: 1,
    start: nanos(at),
    end: nanos(at + ms),
    status: error === undefined ? { code: "unset", message: "" } : { code: "error", message: error },
    attributes: JSON.parse(JSON.stringify(attributes)),
    events: [],
    links: links.map((link) => {
      const [to, kind, relation] = [link].flat();
      const attributes = JSON.parse(
        JSON.stringify({ "headwater.edge.kind": kind, "headwater.edge.relation": relation }),
      );
      return { traceId: TRACE, spanId: spanId(to), attributes };
    }),
    dropped: 0,
    resource: {},
    scope: { name: "", version: "" },
    ...rest,
  };
}

/** A log record written at `at` milliseconds. `of` is the number of its span. */
export function log(name, at, attributes = {}, { of, ...rest } = {}) {
  return span(0, attributes, { signal: "log", spanId: of ? spanId(of) : "", name, kind: 0, at, ms: 0, ...rest });
}

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export const toolAttributes = (name, input, output, callId) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": name,
  "gen_ai.tool.call.id": callId,
  "gen_ai.tool.call.arguments": asText(input),
  "gen_ai.tool.call.result": asText(output),
});

export const ROOT = 0xffffff;

/** Steps 1, 2, 3... under one run. Each is `[attributes, options]`. */
export function declared(steps, runAttributes = {}) {
  const root = span(ROOT, { "headwater.kind": "run", ...runAttributes }, { at: 0, ms: (steps.length + 1) * 1000 });
  return [root, ...steps.map(([attributes, options], at) => span(at + 1, attributes, { parent: ROOT, ...options }))];
}

export const tool = (name, input, output, options = {}, attributes = {}) => [
  { ...toolAttributes(name, input, output), ...attributes },
  options,
];

/** An analysis, with helpers that speak in step numbers. */
export function explain(records, options) {
  const analysis = analyze("run", records, options);
  const report = analysis.report();
  const stepOf = (id) => report.events.find((event) => event.id === id)?.step;
  return {
    ...analysis,
    ...report,
    stepOf,
    ask: (ask, query) => answer(analysis, { ask, query }),
    steps: report.events.filter((event) => event.step),
    edgesOf: (kind) =>
      report.edges.filter((edge) => edge.kind === kind).map((edge) => `${stepOf(edge.from)}>${stepOf(edge.to)}`),
    sliceSteps: (query) => analysis.slice(query).events.map((event) => event.step),
    gapKinds: report.gaps.map((gap) => gap.kind),
    /** For the last effect: path -> "grounding step". */
    origins: Object.fromEntries(
      report.effects
        .at(-1)
        ?.arguments.map(({ path, grounding, origin }) => [path, [grounding, stepOf(origin)].join(" ").trim()]) ?? [],
    ),
  };
}
