import { ATTR, groupBy, listed, oneLine, plural, type Report, type RunStatus, whatIsKnown } from "@headwater/model";
import type { Run } from "../link/run.ts";
import { position, text } from "../read/dialects/fields.ts";
import { extentOf, hasRealTime, isContainer, isRequest } from "../read/event.ts";
import { textOf } from "../read/payloads.ts";

export function describeRun(id: string, { events, steps, traceIds }: Run, status: RunStatus): Report["run"] {
  const top = events.find((event) => event.kind === "run") ?? events.find(isContainer) ?? events[0];
  const timed = events.filter(hasRealTime);
  const resource = top?.span.resource ?? {};
  const file = text(resource[ATTR.sourceFile]);
  const request = textOf((steps.find((step) => step.request)?.request ?? steps.find(isRequest))?.input);
  const isNamed = top?.kind === "run" && top.name !== "conversation";
  return {
    id,
    name: oneLine((isNamed ? top.name : request) || top?.name || id, 120),
    status,
    service: text(resource["service.name"]),
    agent: events.find((event) => event.kind !== "input" && event.actor)?.actor,
    task: top?.task,
    traceIds,
    start: timed.length === 0 ? null : `${timed.reduce((a, b) => (b.start < a.start ? b : a)).start}`,
    end: timed.length === 0 ? null : `${extentOf(timed)[1]}`,
    source: file === undefined ? undefined : { file, index: position(resource[ATTR.sourceIndex]) ?? 0 },
  };
}

/** What a run that did not fail changed, in one line. */
export function describeEffects({ steps, gaps }: Run): string {
  const done = groupBy(
    steps.filter((event) => event.effect && event.status === "ok"),
    (event) => oneLine(event.name, 60),
  );
  const names = Array.from(done, ([name, { length }]) => (length > 1 ? `${name} (${plural(length, "time")})` : name));
  if (names.length > 0) return `Ran ${listed(names)}.`;
  return `${whatIsKnown(gaps.list())} shows no successful effect.`;
}
