import { type Event, isRequest, isStep } from "../../read/event.ts";

/** Rounds are declared, or else opened by a person's messages, or else there is one for each trace. */
export function assignRounds(events: Event[]): void {
  const declared = events.some((event) => event.kind === "round");
  const spoken = events.some(isRequest);
  const requests = new Map<number, Event>();
  const roundOfTrace = new Map<string, number>();
  const insideDeclared = new Map<Event | undefined, number>();
  let rounds = 0;
  let lastStep: Event | undefined;

  for (const event of events) {
    const { traceId } = event.span;
    const opens = declared
      ? event.kind === "round"
      : spoken
        ? isRequest(event) && !(lastStep && isRequest(lastStep) && lastStep.span === event.span)
        : !roundOfTrace.has(traceId);
    if (opens) roundOfTrace.set(traceId, ++rounds);
    const enclosing = event.kind === "round" ? rounds : insideDeclared.get(event.parent);
    if (enclosing) insideDeclared.set(event, enclosing);
    if (isStep(event)) lastStep = event;
    else if (!enclosing) continue;

    event.round = enclosing ?? roundOfTrace.get(traceId) ?? Math.max(rounds, 1);
    if (isRequest(event)) requests.set(event.round, event);
    else event.request = requests.get(event.round);
  }
}

/** A declared loop is one pass. Elsewhere each model call opens one, which holds the calls that it asked for. */
export function assignLoops(events: Event[]): void {
  const declared = new Set<Event | undefined>();
  let loops = 0;
  for (const event of events) {
    if (event.kind === "loop") event.loop = ++loops;
    else if (declared.has(event.parent)) event.loop = event.parent?.loop;
    else {
      event.loop = event.kind === "model" ? ++loops : event.requestedBy?.loop;
      continue;
    }
    declared.add(event);
  }
}
