import { amend, type Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import { type Event, isRequest, isStep } from "../../read/event.ts";

/** Rounds are declared, or else opened by a person's messages, or else there is one for each trace. */
export function assignRounds(events: Stream<Event>): void {
  const declared = events.some((event) => event.kind === "round");
  const spoken = events.some(isRequest);
  const requests = new UndoableMap<number, Event>();
  const roundOfTrace = new UndoableMap<string, number>();
  const insideDeclared = new UndoableMap<Event | undefined, number>();
  const now: { rounds: number; lastStep?: Event } = { rounds: 0, lastStep: undefined };

  events.each((event) => {
    const { traceId } = event.span;
    const opens = declared
      ? event.kind === "round"
      : spoken
        ? isRequest(event) && !(now.lastStep && isRequest(now.lastStep) && now.lastStep.span === event.span)
        : !roundOfTrace.has(traceId);
    if (opens) roundOfTrace.set(traceId, ++now.rounds);
    const enclosing = event.kind === "round" ? now.rounds : insideDeclared.get(event.parent);
    if (enclosing) insideDeclared.set(event, enclosing);
    if (isStep(event)) now.lastStep = event;
    else if (!enclosing) return;

    const round = enclosing ?? roundOfTrace.get(traceId) ?? Math.max(now.rounds, 1);
    if (isRequest(event)) requests.set(round, event);
    amend(event, { round, request: isRequest(event) ? undefined : requests.get(round) });
  }, now);
}

/** A declared loop is one pass. Elsewhere each model call opens one, which holds the calls that it asked for. */
export function assignLoops(events: Stream<Event>): void {
  const declared = new UndoableSet<Event | undefined>();
  const now = { loops: 0 };
  events.each((event) => {
    const isInside = declared.has(event.parent);
    const opens = event.kind === "loop" || (event.kind === "model" && !isInside);
    amend(event, { loop: opens ? ++now.loops : (isInside ? event.parent : event.requestedBy)?.loop });
    if (isInside || event.kind === "loop") declared.add(event);
  }, now);
}
