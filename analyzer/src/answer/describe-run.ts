import { ATTR, groupBy, listed, oneLine, plural, type Report, type RunStatus, whatIsKnown } from "@headwater/model";
import { replyIn } from "../judge/speech/replies.ts";
import type { Run } from "../link/run.ts";
import type { Survey } from "../link/surveys.ts";
import { position, text } from "../read/dialects/fields.ts";
import { type Event, hasRealTime, isAction, isContainer, isEffect, isRequest } from "../read/event.ts";
import { textOf } from "../read/payloads.ts";

export function describeRun(id: string, run: Run, status: RunStatus): Report["run"] {
  const { events, traceIds, where } = run;
  const top = run.ofKind("run")[0] ?? where(isContainer)[0] ?? events[0];
  const { start, end } = run.survey(times);
  const resource = top?.span.resource ?? {};
  const file = text(resource[ATTR.sourceFile]);
  const request = textOf((run.survey(firsts).request ?? where(isRequest)[0])?.input);
  const isNamed = top?.kind === "run" && top.name !== "conversation";
  return {
    id,
    name: oneLine((isNamed ? top.name : request) || top?.name || id, 120),
    status,
    service: text(resource["service.name"]),
    agent: run.survey(firsts).agent,
    task: top?.task,
    traceIds,
    start: start?.toString() ?? null,
    end: end?.toString() ?? null,
    source: file === undefined ? undefined : { file, index: position(resource[ATTR.sourceIndex]) ?? 0 },
  };
}

const times: Survey<{ start?: bigint; end?: bigint }> = (events) => {
  const found: ReturnType<typeof times> = {};
  events.each((event) => {
    if (!hasRealTime(event)) return;
    if (!found.start || event.start < found.start) found.start = event.start;
    for (const time of [event.start, event.end]) if (!found.end || time > found.end) found.end = time;
  }, found);
  return found;
};

const firsts: Survey<{ request?: Event; agent?: string }> = (events) => {
  const found: ReturnType<typeof firsts> = {};
  events.each((event) => {
    if (event.step) found.request ??= event.request;
    if (event.kind !== "input" && event.actor) found.agent ??= event.actor;
  }, found);
  return found;
};

/** A reply this far from the end is not the run's answer. */
const LAST_STEPS = 8;

/** What the agent last told the person, unless it went on to act. */
export function finalAnswer({ steps }: Run): Event | undefined {
  const last = steps.slice(-LAST_STEPS).findLast((event) => replyIn(event) || isAction(event));
  return last && replyIn(last) ? last : undefined;
}

/** What a run that did not fail changed, or else what it answered, in one line, or why that is not known. */
export function describeOutcome(run: Run): string {
  const { where, gaps } = run;
  const unread = gaps.all().find(({ kind }) => kind === "nothing-read");
  if (unread) return unread.message;
  const effects = where(isEffect);
  const done = effects.filter(({ status }) => status === "ok");
  if (done.length > 0) return `Ran ${toolsOf(done)}.`;
  if (effects.length > 0) return `Tried ${toolsOf(effects)}, with no success on record.`;
  if (gaps.has("content-erased")) return `${whatIsKnown(gaps.all())} shows no change.`;
  const answer = finalAnswer(run);
  if (answer) return `Answered: "${oneLine(replyIn(answer) ?? "", 160)}"`;
  const calls = where(isAction);
  return calls.length > 0
    ? `Called ${toolsOf(calls)}.`
    : `Took ${plural(run.steps.length, "step")}, and called no tool.`;
}

function toolsOf(calls: Event[]): string {
  const byName = groupBy(calls, ({ name }) => oneLine(name, 60));
  return listed(
    Array.from(byName, ([name, { length }]) => (length > 1 ? `${name} (${plural(length, "time")})` : name)),
  );
}
