import { append, sameJson } from "@headwater/model";
import { type Event, isAction } from "../../read/event.ts";
import { inferredLink, type Link } from "../../read/link.ts";

const WRONG_ARGUMENT = /not found|no such|does not exist|doesn't exist|invalid|unknown|malformed|\b40[04]\b/i;

/**
 * A call that follows a failed call of the same tool on the same target is a retry, and if it succeeds, the
 * failures before it are recovered. So is a failure inside an attempt whose declared retry or recovery ends well.
 */
export function linkRetries(events: Event[], links: Link[]): void {
  if (events.some(({ status }) => status === "error")) inferRetries(events, links);
  applyDeclaredRecoveries(events, links);
}

function inferRetries(events: Event[], links: Link[]): void {
  const failedOnTarget = new Map<string, Event>();
  const lastCall = new Map<string, Event>();
  for (const event of events) {
    if (!isAction(event) && event.kind !== "model") continue;
    const tool = event.kind === "model" ? `model ${event.thread?.id}` : `tool ${event.name}`;
    // A call that was given nothing to do tries nothing again.
    if (isAction(event) && event.input === undefined && lastCall.get(tool)?.input !== undefined) continue;
    const key = `${tool} ${event.target ?? ""}`;
    const failed =
      (failedOnTarget.size > 0 ? failedOnTarget.get(key) : undefined) ?? corrected(lastCall.get(tool), event);
    lastCall.set(tool, event);
    if (failed && (!event.requestedBy || failed.requestedBy !== event.requestedBy)) {
      event.retryOf = failed;
      event.attempt = (failed.attempt ?? 1) + 1;
      const same = sameJson(failed.input, event.input);
      links.push({ ...inferredLink(failed, event, "lineage", same ? 0.95 : 0.75), relation: "retry-of" });
      failedOnTarget.delete(`${tool} ${failed.target ?? ""}`);
      for (let earlier: Event | undefined = failed; earlier && event.status === "ok"; earlier = earlier.retryOf)
        earlier.recoveredBy = event;
    }
    if (event.status === "error") failedOnTarget.set(key, event);
  }
}

/** A lookup of something that does not exist, followed at once by a lookup of something else. */
function corrected(previous: Event | undefined, event: Event): Event | undefined {
  const atOnce = previous && (event.step ?? 0) - (previous.step ?? 0) <= 4;
  return atOnce && previous.status === "error" && !previous.effect && WRONG_ARGUMENT.test(previous.error ?? "")
    ? previous
    : undefined;
}

function applyDeclaredRecoveries(events: Event[], links: Link[]): void {
  const successors = new Map<Event, Event[]>();
  for (const { from, to, kind, basis, relation } of links) {
    if (kind !== "lineage" || basis !== "declared") continue;
    if (relation === "retry-of") to.retryOf = from;
    if (relation === "retry-of" || to.kind === "recovery") append(successors, from, to);
  }
  for (const event of [...successors.keys()].sort((a, b) => b.index - a.index)) {
    for (const next of successors.get(event) ?? []) {
      const endedWell = next.status === "ok" && (next.details?.recovery?.result ?? "succeeded") === "succeeded";
      event.recoveredBy ??= endedWell ? next : next.recoveredBy;
    }
  }
  const inAttempt = new Set<Event | undefined>();
  for (const event of events) {
    const { parent } = event;
    event.recoveredBy ??= parent?.recoveredBy;
    if (event.kind === "attempt") event.attempt = event.details?.attempt?.number ?? (event.retryOf?.attempt ?? 0) + 1;
    else if (inAttempt.has(parent)) event.attempt ??= parent?.attempt;
    else continue;
    inAttempt.add(event);
  }
}
