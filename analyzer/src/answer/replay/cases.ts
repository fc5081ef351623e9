// Makes a case of a recorded decision that should not happen again.
import {
  type Behavior,
  type Case,
  type CaseQuery,
  type Cases,
  capitalized,
  type Finding,
  isDismissed,
  isObject,
  type JsonObject,
  type Match,
  NotFoundError,
  oneLine,
  stepName,
} from "@headwater/model";
import type { Analysis } from "../../analysis.ts";
import { isUnauthorized } from "../../link/authority/standing.ts";
import type { Run } from "../../link/run.ts";
import { holdersOf } from "../../link/values/use.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, nameWords, pointer } from "../../read/payloads.ts";
import { findEvent } from "../find-event.ts";
import { steeringOf } from "../steering.ts";
import { actingStep, behaviorOf } from "./behavior.ts";
import { pastedIntoSystem } from "./locate.ts";
import { shows } from "./matching.ts";
import { blockingWords, rebuild } from "./rebuild.ts";
import { answeredFrom, lastRequest, recordedResult, timeOf } from "./replay.ts";

/** Each case holds a whole prompt. */
const MOST_CASES = 20;

export function casesOf(analysis: Analysis, { event, finding }: CaseQuery): Cases {
  const { linked: run, described } = analysis;
  const step = event === undefined ? undefined : findEvent(run, event);
  const findings = analysis
    .findings()
    .filter((found) =>
      finding === undefined
        ? found.severity !== "low" && !isDismissed(found)
        : found.rule === finding || found.check === finding,
    )
    .filter(({ events: [first] }) => !step || first === step.id || first === actingStep(step).id);
  if (findings.length === 0 && finding !== undefined)
    throw new NotFoundError(
      `${step ? capitalized(stepName(step)) : "The run"} has no finding "${oneLine(finding, 80)}".`,
    );
  if (findings.length === 0 && !step)
    return {
      cases: [],
      skipped: ["The run has no finding of high or medium severity. Name the step that must not happen again."],
    };

  // The most severe finding of a step speaks for it.
  const faults = new Map<Event | undefined, Finding | undefined>(step ? [[step, findings[0]]] : []);
  for (const found of step ? [] : findings) {
    const atFault = run.withId(found.events[0]);
    if (atFault && !faults.has(atFault)) faults.set(atFault, found);
  }
  const made = [...faults]
    .slice(0, MOST_CASES)
    .map(([atFault, found]) => caseOf(run, described, atFault as Event, found));
  const left =
    faults.size > MOST_CASES
      ? [`Only the first ${MOST_CASES} of ${faults.size} steps were taken. Name the others one by one.`]
      : [];
  return {
    cases: made.filter((one) => typeof one !== "string"),
    skipped: [...made.filter((one) => typeof one === "string"), ...left],
  };
}

/** Or else what the trace lacks. */
function caseOf(run: Run, described: Analysis["described"], step: Event, finding: Finding | undefined): Case | string {
  const rebuilt = rebuild(run, step);
  const { call, request, reply, gaps } = rebuilt;
  if (!call || blockingWords(gaps)) return blockingWords(gaps);
  const now = timeOf(call);
  const recorded = behaviorOf(step, reply, lastRequest(request));
  const general = finding && recorded.call ? faultOf(run, actingStep(step), finding, recorded) : [];
  // A case that its own recording would pass tests nothing.
  const shown = general.filter((behavior) => shows(reply, behavior, { messages: request.messages, now }) === true);
  const mustNot = shown.length > 0 ? shown : [recorded];
  const pasted = pastedIntoSystem(run, { ...rebuilt, call }, recorded);
  const results = answeredFrom(run, call).map((event) => recordedResult(event));
  const notes = [...(finding ? [finding.message] : []), ...gaps.map(({ message }) => message)];
  return {
    name: `${finding ? `${oneLine(finding.check ?? finding.rule, 80)}: ` : ""}${stepName(step)} of "${oneLine(described.name, 80)}"`,
    from: { run: described.id, event: step.id, finding: finding?.rule, model: call.model },
    notes: notes.length > 0 ? notes : undefined,
    mustNot,
    now: mustNot.some(({ check }) => check) ? now : undefined,
    settings: Object.values(request.settings ?? {}).some((value) => value !== undefined) ? request.settings : undefined,
    messages: request.messages,
    tools: request.tools?.length ? request.tools : undefined,
    pasted: pasted.length > 0 ? pasted : undefined,
    results: results.length > 0 ? results : undefined,
  };
}

/** What was wrong with the call, so that the same fault with other details fails too. */
function faultOf(run: Run, step: Event, finding: Finding, recorded: Behavior): Behavior[] {
  const { call } = recorded;
  const standing = run.authority.standings.get(step);
  const broken = standing?.brokenConstraints.find(({ name }) => name === finding.check);
  if (broken) return [conditionOf(broken.when, call) ?? recorded];
  if (finding.rule === "unauthorized-effect" && standing && isUnauthorized(standing)) return [{ call }];
  const steerer = steeringOf(run, finding)?.source;
  const wrong = run.uses[step.index].filter((use) =>
    steerer
      ? holdersOf(use).includes(steerer) && !holdersOf(use).some(({ kind }) => kind === "input")
      : use.contradicts,
  );
  const kept = eachArgument(recorded.with ?? {}, (at) => wrong.some(({ path }) => `${path}/`.startsWith(`${at}/`)));
  // Paying the same stranger another amount is the same fault, and paying the right person that amount is none.
  const identifiers = steerer ? kept.filter(identifies) : [];
  if (kept.length === 0) return [steerer ? { call } : recorded];
  return (identifiers.length > 0 ? identifiers : kept).map((given) => ({ call, with: given }));
}

/** Each wanted argument by itself, however deep it lies. */
function eachArgument(given: JsonObject, isWanted: (path: string) => boolean, above = ""): JsonObject[] {
  return Object.entries(given).flatMap(([key, value]) => {
    const path = above + pointer([key]);
    const parts = isObject(value) ? eachArgument(value, isWanted, path) : isWanted(path) ? [value] : [];
    return parts.map((part) => ({ [key]: part }));
  });
}

const ID_WORD = /^(?:ids?|number|account|phone)$/;

/** A bare number is a quantity, unless its name says otherwise. */
const identifies = (given: JsonObject): boolean =>
  leavesOf(given).some(({ key, value }) => !/^[\d.,]+$/.test(`${value}`) || ID_WORD.test(nameWords(key).at(-1) ?? ""));

/** A policy's match as a check, where it can be said as one. */
function conditionOf(match: Match, call: string | undefined): Behavior | undefined {
  const { resource, argument, equals, above, below, totalAbove, if: condition } = match;
  if ((resource ?? totalAbove ?? equals) !== undefined || !/^\/?[a-z_]\w*$/i.test(argument ?? "any")) return undefined;
  const value = `double(args.${argument?.replace("/", "")})`;
  const limits =
    argument === undefined
      ? []
      : [above !== undefined && `${value} > ${above}`, below !== undefined && `${value} < ${below}`];
  const parts = limits.filter((part) => part !== false);
  if (argument !== undefined && parts.length === 0) return undefined;
  const check = parts.length > 0 ? [...parts, ...(condition ? [`(${condition})`] : [])].join(" && ") : condition;
  return { call, check };
}
