// Filters as SQL. Users' text reaches a query only as a bound param.
import { InputError, parseMoment, type RunSearch, type StepSearch, searchForm } from "@headwater/model";
import { TOOL_KINDS } from "../derived-rows.ts";
import { ALL_RUNS, ALL_STEPS, LIVE_RUNS, stepsOf } from "../derived-tables.ts";
import type { Params } from "../engine.ts";
import { timeColumn } from "../time.ts";
import { holdsText, indexedText } from "./text.ts";

type Conditions<Filter> = Partial<Record<keyof Filter, string>>;

/** They are ours, so people need not know them. */
const RESOURCE_PREFIXES = ["", "file:", "record:", "table:"];

export const IS_TOOL = `kind IN ('${TOOL_KINDS.join("', '")}') AND match(name, {tool:String})`;
export const IS_RESOURCE = "match(id, {resource:String})";

/** The index serves only whole ids. */
export const touches = (resource = "*"): string =>
  resource.includes("*")
    ? `arrayExists(id -> ${IS_RESOURCE}, resources)`
    : "hasAny(resources, {resourceIds:Array(String)})";

const OWNERS = { service: "service = {service:String}", agent: "agent = {agent:String}", task: "task = {task:String}" };

const OF_RUNS: Conditions<RunSearch> = {
  ...OWNERS,
  // A run may last for weeks, so it is in every range that it overlaps.
  since: "ended_at >= {since:UInt64}",
  until: "listed_at < {until:UInt64}",
  status: "status = {status:String}",
  incident: "incident = {incident:String}",
  tool: "arrayExists(name -> match(name, {tool:String}), tools)",
  finding: "has(findings, {finding:String})",
};

/** Conditions on a row of `runs`. Like all that follow, they need `paramsOf` the filter. `among` is a `List`'s. */
export function runConditions(filter: RunSearch, among?: string): string {
  const own = [...(among ? [among] : []), ...given(OF_RUNS, filter)];
  // Steps are many, so only those of the runs that pass the other filters are looked at.
  const passing = [ALL_RUNS, ...own].join(" AND ");
  const steps =
    own.length === 0
      ? ALL_STEPS
      : `${stepsOf(passing)} AND ${among ?? 1} AND hour IN (SELECT arrayJoin(step_hours) FROM ${passing})`;
  const hasStep = (condition: string): string => `edition IN (SELECT edition FROM ${steps} AND ${condition})`;
  const bySteps: Conditions<RunSearch> = {
    resource: hasStep(touches(filter.resource)),
    text: `(position(text, {text:String}) > 0 OR ${hasStep(holdsText(filter.text))})`,
  };
  return ["1", ...own, ...given(bySteps, filter)].join(" AND ");
}

/** What to read FROM. Like the next, it ends in a WHERE clause. */
export function matchingRuns(filter: RunSearch, among?: string): string {
  return `${LIVE_RUNS} AND ${runConditions(filter, among)}`;
}

export function matchingSteps(filter: StepSearch, among = "1"): string {
  const inRuns = filter.run === undefined ? among : `${among} AND run_id = {run:String}`;
  const runs = [LIVE_RUNS, inRuns, ...given(OWNERS, filter)].join(" AND ");
  return `${stepsOf(runs)} AND ${inRuns} AND ${stepConditions(filter)}`;
}

/** Conditions on a row of `steps`, which leave out those on its run. */
export function stepConditions(filter: StepSearch): string {
  const conditions: Conditions<StepSearch> = {
    since: "at >= {since:UInt64}",
    until: "at < {until:UInt64}",
    kind: "kind = {kind:String}",
    status: "status = {status:String}",
    effect: "effect = {effect:Bool}",
    approval: "approval = {approval:String}",
    tool: IS_TOOL,
    resource: touches(filter.resource),
    text: holdsText(filter.text),
  };
  return ["1", ...given(conditions, filter)].join(" AND ");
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
  resource: (typed) => `(?s)^(?:${RESOURCE_PREFIXES.join("|")})${wildcard(typed)}$`,
};

export function paramsOf(project: string, filter: RunSearch | StepSearch): Params {
  const params: Record<string, string> = { project };
  for (const [name, value] of Object.entries(filter)) {
    if (value !== undefined) params[name] = (BINDINGS[name] ?? String)(`${value}`.toWellFormed());
  }
  if (params.since && params.until && BigInt(params.since) > BigInt(params.until)) {
    throw new InputError('"since" is later than "until". A time such as 2h counts back from now.');
  }
  const resourceIds = RESOURCE_PREFIXES.map((prefix) => `${prefix}${filter.resource}`.toWellFormed());
  return {
    ...params,
    ...(filter.text !== undefined && { indexedText: indexedText(filter.text) }),
    ...(filter.resource !== undefined && { resourceIds }),
  };
}
