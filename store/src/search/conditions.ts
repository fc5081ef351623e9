// Filters as SQL. Users' text reaches a query only as a bound param.
import {
  InputError,
  isIndexedKey,
  LONGEST_ATTRIBUTE,
  oneLine,
  type RunSearch,
  STEP_NAME_LENGTH,
  type StepSearch,
  timeRange,
} from "@headwater/model";
import type { Params } from "../engine/engine.ts";
import { timeColumn } from "../engine/time.ts";
import { ALL_RUNS, ALL_STEPS, LIVE_RUNS, NOT_REPLACED, stepsOf } from "../runs/derived-tables.ts";
import { TOOL_KINDS } from "../runs/step-edition.ts";
import { type TextSearch, textSearch } from "./text.ts";
import type { Reach } from "./windows.ts";

type Conditions<Filter> = Partial<Record<keyof Filter, string>>;

/** A filter may carry what redaction makes of its values. A row that holds any of the spellings matches. */
export interface Redacted {
  redacted?: Pick<RunSearch, "text" | "resource"> & { formsOf?(value: string): string[] };
}

/** Refuses one that no run is indexed by, since to find nothing would be a wrong answer. */
export function attributesIn({ attribute = [] }: RunSearch): { key: string; value: string }[] {
  return [attribute].flat().map((pair) => {
    const [, key, value] = /^([^=]+)=(.+)$/s.exec(pair.toWellFormed()) ?? [];
    if (!key) throw new InputError(`Give an attribute as KEY=VALUE, and not as "${oneLine(pair, 60)}".`);
    if (pair.length > LONGEST_ATTRIBUTE || !isIndexedKey(key)) {
      throw new InputError(
        `An attribute of over ${LONGEST_ATTRIBUTE} characters, or with a numbered key such as a message's, is not indexed. Search for its text instead.`,
      );
    }
    return { key: key.trim(), value: value.trim() };
  });
}

export const hasAttribute = (at: number): string => `hasAny(attributes, {attribute${at}:Array(String)})`;

function spellings(filter: (RunSearch | StepSearch) & Redacted, name: "text" | "resource"): string[] {
  return [...new Set([filter[name], filter.redacted?.[name]].flatMap((one) => one?.toWellFormed() ?? []))];
}

const textOf = (filter: (RunSearch | StepSearch) & Redacted): TextSearch => textSearch(spellings(filter, "text"));

/** They are ours, so people need not know them. */
const RESOURCE_PREFIXES = ["", "file:", "record:", "table:"];

export const IS_TOOL = `kind IN ('${TOOL_KINDS.join("', '")}') AND match(name, {tool:String})`;
export const isResource = (resource = "*"): string =>
  resource.includes("*") ? "match(id, {resource:String})" : "id IN {resourceIds:Array(String)}";

/** The index serves only whole ids. */
export const touches = (resource = "*"): string =>
  resource.includes("*")
    ? `arrayExists(id -> ${isResource(resource)}, resources)`
    : "hasAny(resources, {resourceIds:Array(String)})";

const IS_RUN = "run_id = {run:String}";
const OWNERS = { service: "service = {service:String}", agent: "agent = {agent:String}", task: "task = {task:String}" };

const OF_RUNS: Conditions<RunSearch> = {
  ...OWNERS,
  // A run may last for weeks, so it is in every range that it overlaps.
  since: "ended_at >= {since:UInt64}",
  until: "listed_at < {until:UInt64}",
  status: "status = {status:String}",
  model: "has(models, {model:String})",
  version: "version = {version:String}",
  user: "has({users:Array(String)}, user)",
  incident: "has(incidents, {incident:String})",
  tool: "arrayExists(name -> match(name, {tool:String}), tools)",
  attention: "attention = {attention:Bool}",
  lowScore: "low_score = {lowScore:Bool}",
  finding: "has(findings, {finding:String})",
};

/** Conditions on a row of `runs`. Like all that follow, they need `paramsOf` the filter. `times` is a `List`'s. */
export function runConditions(filter: RunSearch, times?: string): string {
  const attributes = attributesIn(filter).map((_, at) => hasAttribute(at));
  const own = [...(times ? [times] : []), ...given(OF_RUNS, filter), ...attributes];
  const steps = stepsOfRuns(own);
  const { inRun, inStep } = textOf(filter);
  const bySteps: Conditions<RunSearch> = {
    resource: hasStep(steps, touches(filter.resource)),
    text: `(${inRun} OR ${hasStep(steps, inStep)})`,
  };
  return ["1", ...own, ...given(bySteps, filter)].join(" AND ");
}

/**
 * Steps are many, so only those of the runs that meet these conditions are looked at.
 * Left to itself, the planner reads the text of the others too.
 */
export function stepsOfRuns(conditions: string[]): string {
  const passing = [ALL_RUNS, ...conditions].join(" AND ");
  return conditions.length === 0
    ? ALL_STEPS
    : `steps PREWHERE edition IN (SELECT edition FROM ${passing})
      WHERE project = {project:String} AND ${NOT_REPLACED} AND hour IN (SELECT arrayJoin(step_hours) FROM ${passing})`;
}

export const hasStep = (steps: string, condition: string): string =>
  `edition IN (SELECT edition FROM ${steps} AND ${condition})`;

/** FINAL applies a condition on the key before it reads a row, and others only after. */
const liveRunsAmong = (rows: string, times?: string): string =>
  times ? `${LIVE_RUNS} AND run_id IN (SELECT run_id FROM ${rows} AND ${times})` : LIVE_RUNS;

/** What to read FROM. Like the next, it ends in a WHERE clause. */
export function matchingRuns(filter: RunSearch, times?: string): string {
  const inRange = `${ALL_RUNS} AND ${runConditions({ since: filter.since, until: filter.until })}`;
  return `${liveRunsAmong(inRange, times)} AND NOT handshake AND ${runConditions(filter, times)}`;
}

export function matchingSteps(filter: StepSearch, times?: string): string {
  const inRun = filter.run === undefined ? "1" : IS_RUN;
  const inRange = `${ALL_STEPS} AND ${inRun} AND ${stepConditions({ since: filter.since, until: filter.until })}`;
  const runs = [liveRunsAmong(inRange, times), inRun, ...given(OWNERS, filter)].join(" AND ");
  return `${stepsOf(runs)} AND ${inRun} AND ${times ?? 1} AND ${stepConditions(filter)}`;
}

/** What `windowsOver` needs to know of a search. */
export function reachOf(ofRuns: RunSearch, ofSteps: StepSearch & Redacted): Reach {
  const { run, resource } = ofSteps;
  const text = textOf(ofSteps);
  const indexed = [
    ...(resource === undefined || resource.includes("*") ? [] : [touches(resource)]),
    ...(text.isIndexed ? [text.inStep] : []),
  ];
  const own = [...given(OF_RUNS, ofRuns), ...(run === undefined ? [] : [IS_RUN])];
  return {
    runs: [ALL_RUNS, ...own].join(" AND "),
    indexed: indexed.length === 0 ? undefined : [ALL_STEPS, ...indexed].join(" AND "),
  };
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
    unauthorized: `(effect AND (approval IN ('missing', 'mismatched', 'late', 'rejected', 'timed-out', 'pending')
    OR JSONExtractString(details, 'effect', 'permission') IN ('missing', 'expired', 'revoked'))) = {unauthorized:Bool}`,
    tool: IS_TOOL,
    resource: touches(filter.resource),
    text: textOf(filter).inStep,
  };
  return ["1", ...given(conditions, filter)].join(" AND ");
}

function given<Filter>(conditions: Conditions<Filter>, filter: Filter): string[] {
  return (Object.keys(conditions) as (keyof Filter)[]).flatMap((name) =>
    filter[name] === undefined ? [] : (conditions[name] ?? []),
  );
}

const wildcard = (pattern: string): string => pattern.replace(/[\\^$.|?+()[\]{}]/g, "\\$&").replace(/\*+/g, ".*");

const BINDINGS: Record<string, (typed: string) => string> = {
  // A name is stored on one line, and cut.
  tool: (typed) => `(?s)^${wildcard(oneLine(typed, STEP_NAME_LENGTH))}$`,
};

export function paramsOf(project: string, filter: (RunSearch | StepSearch) & Redacted): Params {
  const {
    text,
    resource,
    redacted,
    since,
    until,
    user,
    attribute,
    ...plain
  }: typeof filter & Pick<RunSearch, "user" | "attribute"> = filter;
  const params: Record<string, string> = { project };
  for (const [name, value] of Object.entries(plain)) {
    if (value !== undefined) params[name] = (BINDINGS[name] ?? String)(`${value}`.toWellFormed());
  }
  for (const [end, at] of Object.entries(timeRange({ since, until }, Date.now()))) {
    if (at !== undefined) params[end] = timeColumn(`${at}`);
  }
  const resources = spellings(filter, "resource");
  const forms = (value: string): string[] => [value, ...(redacted?.formsOf?.(value) ?? [])];
  return {
    ...params,
    ...textOf(filter).params,
    ...(user !== undefined && { users: forms(user.toWellFormed()) }),
    ...Object.fromEntries(
      attributesIn({ attribute }).map(({ key, value }, at) => [
        `attribute${at}`,
        forms(value).map((one) => `${key}=${one}`),
      ]),
    ),
    ...(resources.length > 0 && {
      resource: `(?s)^(?:${RESOURCE_PREFIXES.join("|")})(?:${resources.map(wildcard).join("|")})$`,
      resourceIds: resources.flatMap((id) => RESOURCE_PREFIXES.map((prefix) => prefix + id)),
    }),
  };
}
