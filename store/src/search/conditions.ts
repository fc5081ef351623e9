// Filters as SQL. Users' text reaches a query only as a bound param.
import { InputError, parseMoment, type RunSearch, type StepSearch, searchForm } from "@headwater/model";
import { TOOL_KINDS } from "../derived-rows.ts";
import { ALL_STEPS, LIVE_RUNS, stepsOf } from "../derived-tables.ts";
import type { Params } from "../engine.ts";
import { END_OF_TEXT } from "../step-rows.ts";
import { timeColumn } from "../time.ts";
import { mayHoldText, mayName, textHint } from "./hints.ts";

type Conditions<Filter> = Partial<Record<keyof Filter, string>>;

/** They are ours, so people need not know them. */
const RESOURCE_PREFIXES = ["", "file:", "record:", "table:"];

export const IS_TOOL = `kind IN ('${TOOL_KINDS.join("', '")}') AND match(name, {tool:String})`;
export const IS_RESOURCE = "match(id, {resource:String})";
const hasText = (text?: string): string =>
  `${mayHoldText(text)} AND position(text, {text:String}) BETWEEN 1 AND ${END_OF_TEXT}`;

/** No index helps with a wildcard. */
export const mayTouch = (resource = "*"): string =>
  resource.includes("*") ? "1" : mayName("{resourceIds:Array(String)}");

const touches = (resource?: string): string =>
  `${mayTouch(resource)} AND (arrayExists(id -> ${IS_RESOURCE}, reads) OR arrayExists(id -> ${IS_RESOURCE}, writes))`;

const OWNERS = { service: "service = {service:String}", agent: "agent = {agent:String}", task: "task = {task:String}" };

/** Conditions on a row of `runs`. Like the next two, it needs `paramsOf` the filter, and takes `among` as a `List` does. */
export function runConditions(filter: RunSearch, among = "1"): string {
  const hasStep = (condition: string): string =>
    `edition IN (SELECT edition FROM ${ALL_STEPS} AND ${among} AND ${condition})`;
  const conditions: Conditions<RunSearch> = {
    ...OWNERS,
    // A run may last for weeks, so it is in every range that it overlaps.
    since: "ended_at >= {since:UInt64}",
    until: "listed_at < {until:UInt64}",
    status: "status = {status:String}",
    incident: "incident = {incident:String}",
    tool: "arrayExists(name -> match(name, {tool:String}), tools)",
    finding: "has(findings, {finding:String})",
    resource: hasStep(touches(filter.resource)),
    text: `(position(text, {text:String}) > 0 OR ${hasStep(hasText(filter.text))})`,
  };
  return [among, ...given(conditions, filter)].join(" AND ");
}

/** What to read FROM. Like the next, it ends in a WHERE clause. */
export function matchingRuns(filter: RunSearch, among = "1"): string {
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
    text: hasText(filter.text),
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
    ...(filter.text !== undefined && { textHint: textHint(filter.text) }),
    ...(filter.resource !== undefined && { resourceIds }),
  };
}
