// Filters as SQL. Users' text reaches a query only as a bound param.
import { InputError, parseMoment, type RunSearch, type StepSearch, searchForm } from "@headwater/model";
import { LIVE_FINDINGS, LIVE_RUNS, LIVE_STEPS } from "../derived-tables.ts";
import type { Params } from "../engine.ts";
import { timeColumn } from "../time.ts";

type Conditions<Filter> = Partial<Record<keyof Filter, string>>;

export const IS_TOOL = "kind IN ('tool', 'validation') AND match(name, {tool:String})";
export const IS_RESOURCE = "match(resource.id, {resource:String})";
const TOUCHES = `arrayExists(resource -> ${IS_RESOURCE}, arrayConcat(reads, writes))`;
const HAS_TEXT = "position(text, {text:String}) > 0";
const hasStep = (condition: string): string => `edition IN (SELECT edition FROM ${LIVE_STEPS} AND ${condition})`;

const OWNERS = { service: "service = {service:String}", agent: "agent = {agent:String}", task: "task = {task:String}" };

const OF_RUNS: Conditions<RunSearch> = {
  ...OWNERS,
  // A run may last for weeks, so it is in every range that it overlaps.
  since: "ended_at >= {since:UInt64}",
  until: "listed_at < {until:UInt64}",
  status: "status = {status:String}",
  incident: "incident = {incident:String}",
  tool: hasStep(IS_TOOL),
  resource: hasStep(TOUCHES),
  finding: `edition IN (SELECT edition FROM ${LIVE_FINDINGS} AND rule = {finding:String})`,
  text: `(${HAS_TEXT} OR ${hasStep(HAS_TEXT)})`,
};

const OF_STEPS: Conditions<StepSearch> = {
  since: "at >= {since:UInt64}",
  until: "at < {until:UInt64}",
  run: "run_id = {run:String}",
  kind: "kind = {kind:String}",
  status: "status = {status:String}",
  effect: "effect = {effect:Bool}",
  approval: "effect AND JSONExtractString(summary, 'effect', 'approval') = {approval:String}",
  tool: IS_TOOL,
  resource: TOUCHES,
  text: HAS_TEXT,
};

/** What to read FROM. Like the next, it ends in a WHERE clause and needs `paramsOf` the filter. */
export function matchingRuns(filter: RunSearch): string {
  return [LIVE_RUNS, ...given(OF_RUNS, filter)].join(" AND ");
}

export function matchingSteps(filter: StepSearch): string {
  const owners = given(OWNERS, filter);
  const ofRuns = owners.length > 0 ? [`edition IN (SELECT edition FROM ${[LIVE_RUNS, ...owners].join(" AND ")})`] : [];
  return [LIVE_STEPS, ...ofRuns, ...given(OF_STEPS, filter)].join(" AND ");
}

function given<Filter>(conditions: Conditions<Filter>, filter: Filter): string[] {
  return (Object.keys(conditions) as (keyof Filter)[]).flatMap((name) =>
    filter[name] === undefined ? [] : (conditions[name] ?? []),
  );
}

const moment = (typed: string): string => timeColumn(`${parseMoment(typed, Date.now())}`);
const wildcard = (pattern: string): string => pattern.replace(/[\\^$.|?+()[\]{}]/g, "\\$&").replace(/\*+/g, ".*");

const BINDINGS: Record<string, (typed: string) => string> = {
  since: moment,
  until: moment,
  text: searchForm,
  tool: (typed) => `(?s)^${wildcard(typed)}$`,
  // The prefix is ours, so people need not know it.
  resource: (typed) => `(?s)^(?:file:|record:|table:)?${wildcard(typed)}$`,
};

export function paramsOf(project: string, filter: object): Params {
  const params: Record<string, string> = { project };
  for (const [name, value] of Object.entries(filter)) {
    if (value !== undefined) params[name] = (BINDINGS[name] ?? String)(`${value}`.toWellFormed());
  }
  if (params.since && params.until && BigInt(params.since) > BigInt(params.until)) {
    throw new InputError('"since" is later than "until". A time such as 2h counts back from now.');
  }
  return params;
}
