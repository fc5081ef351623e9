import { append, sameJson } from "@headwater/model";
import { amend, type Stream } from "../../common/flow.ts";
import { assign, push, UndoableMap, UndoableSet } from "../../common/undo.ts";
import { addEdge, type Edge } from "../../read/edge.ts";
import { type Event, isAction, isStep } from "../../read/event.ts";
import { essentialInput } from "./essentials.ts";
import { NOT_FOUND } from "./no-answer.ts";
import { isSameJob } from "./same-job.ts";

/** How many failures of one tool on one target are looked through for the one that a call tries again. */
const LOOK_BACK = 16;

/**
 * A call that follows a failed call of the same tool, and does the same job, is a retry, and if it succeeds, the
 * failures before it are recovered.
 */
export function inferRetries(events: Stream<Event>): void {
  const failedOnTarget = new UndoableMap<string, Event[]>();
  const retried = new UndoableSet<Event>();
  const lastCall = new UndoableMap<string, Event>();
  events.each((event) => {
    if (!isAction(event) && event.kind !== "model" && event.kind !== "embedding") return;
    const tool = event.kind === "model" ? `model ${event.thread?.id}` : `tool ${event.name}`;
    // A call that was given nothing to do tries nothing again.
    if (isAction(event) && event.input === undefined && lastCall.get(tool)?.input !== undefined) return;
    const key = `${tool} ${event.target ?? ""}`;
    const isTriedAgain = (earlier: Event | undefined): boolean =>
      earlier !== undefined &&
      !retried.has(earlier) &&
      (!event.requestedBy || earlier.requestedBy !== event.requestedBy) &&
      (event.kind === "model" || isSameJob(earlier, event));
    const onTarget = (failedOnTarget.size > 0 && failedOnTarget.get(key)?.slice(-LOOK_BACK)) || [];
    const failed = [missedLookup(lastCall.get(tool), event), ...onTarget].findLast(isTriedAgain);
    lastCall.set(tool, event);
    if (failed) {
      amend(event, { retryOf: failed, attempt: (failed.attempt ?? 1) + 1 });
      const same = sameJson(essentialInput(failed), essentialInput(event));
      addEdge(failed, event, "lineage", { confidence: same ? 0.95 : 0.75, relation: "retry-of" });
      retried.add(failed);
      for (let earlier: Event | undefined = failed; earlier && event.status === "ok"; earlier = earlier.retryOf)
        note(earlier, { recoveredBy: event });
    }
    if (event.status === "error") failedOnTarget.append(key, event);
  });
}

/** No later pass asks how an event was recovered, so unlike `amend` this takes none of them back to it. */
function note(event: Event, found: Partial<Pick<Event, "recoveredBy" | "retryOf" | "attempt">>): void {
  assign(event, found);
}

/** A lookup just before, of something that does not exist. Its target may have been misspelled. */
function missedLookup(previous: Event | undefined, event: Event): Event | undefined {
  const atOnce = previous && (event.step ?? 0) - (previous.step ?? 0) <= 4;
  return atOnce && previous.status === "error" && !previous.effect && NOT_FOUND.test(previous.error ?? "")
    ? previous
    : undefined;
}

/** A failure inside an attempt whose declared retry or recovery ends well is recovered too. */
export function applyDeclaredRecoveries(events: Stream<Event>): void {
  const lineage: Edge[] = [];
  const children = new UndoableMap<Event | undefined, Event[]>();
  const holders = new UndoableSet<Event>();
  events.each((event) => {
    for (const edge of event.causes) if (edge.kind === "lineage" && edge.basis === "declared") push(lineage, edge);
    if (!event.parent) return;
    children.append(event.parent, event);
    if (isStep(event.parent)) holders.add(event.parent);
  });
  const attempts: Event[] = [];
  events.each((event) => event.kind === "attempt" && push(attempts, event));

  events.finally(() => {
    const successors = new Map<Event, Event[]>();
    for (const { from, to, relation } of lineage) {
      if (relation === "retry-of") note(to, { retryOf: from });
      if (relation === "retry-of" || to.kind === "recovery") append(successors, from, to);
    }
    for (const event of [...successors.keys()].sort((a, b) => b.index - a.index)) {
      for (const next of successors.get(event) ?? []) {
        const endedWell = next.status === "ok" && (next.details?.recovery?.result ?? "succeeded") === "succeeded";
        note(event, { recoveredBy: event.recoveredBy ?? (endedWell ? next : next.recoveredBy) });
      }
    }

    const reached = new Set([
      ...attempts,
      ...[...successors.keys(), ...holders].filter(({ recoveredBy }) => recoveredBy),
    ]);
    for (const event of reached) for (const child of children.get(event) ?? []) reached.add(child);
    const inAttempt = new Set<Event | undefined>();
    for (const event of [...reached].sort((a, b) => a.index - b.index)) {
      const { parent, kind, details, retryOf } = event;
      if (kind === "attempt" || inAttempt.has(parent)) inAttempt.add(event);
      const inherited = event.attempt ?? (inAttempt.has(parent) ? parent?.attempt : undefined);
      const attempt = kind === "attempt" ? (details?.attempt?.number ?? (retryOf?.attempt ?? 0) + 1) : inherited;
      note(event, { attempt, recoveredBy: event.recoveredBy ?? parent?.recoveredBy });
    }
  });
}
