import type { Event } from "../../read/event.ts";
import type { Surveys } from "../surveys.ts";
import { ResourceMap } from "./resource-edges.ts";

const checksOrChanges = (event: Event): unknown =>
  event.kind === "validation" || event.effect || (event.writes && event.step);

/** Effects that relied on a check after what it checked had changed. */
export function* staleChecks({ ofKind, where }: Surveys): Generator<{ effect: Event; check: Event; change: Event }> {
  if (ofKind("validation").length === 0) return;
  const checkOf = new ResourceMap<Event>();
  const changedBy = new Map<Event, Event>();
  const latestOfName = new Map<string, Event>();
  for (const event of where(checksOrChanges)) {
    if (event.effect && changedBy.size > 0) {
      const linked = event.causes.flatMap(({ from, kind }) =>
        from.kind === "validation" && kind !== "context" ? from : [],
      );
      // An agent that changes what it has just checked is working on it, and knows.
      const onSameResource = [...(event.reads ?? []), ...(event.writes ?? [])].flatMap(({ id }) => {
        const check = checkOf.get(id);
        const change = check && changedBy.get(check);
        return check && change?.kind === "world" && change.writes?.some((written) => written.id === id) ? check : [];
      });
      const reliedOn = [...linked, ...onSameResource];
      const check = reliedOn.find((check) => changedBy.has(check) && latestOfName.get(check.name) === check);
      const change = check && changedBy.get(check);
      if (change && change !== event.retryOf) yield { effect: event, check, change };
    }
    for (const { id, version } of event.status === "error" ? [] : (event.writes ?? [])) {
      const check = checkOf.get(id);
      if (
        check &&
        !changedBy.has(check) &&
        (!version || !check.reads?.some((read) => read.id === id && read.version === version))
      )
        changedBy.set(check, event);
    }
    if (event.kind !== "validation") continue;
    latestOfName.set(event.name, event);
    for (const { id } of event.status === "ok" ? (event.reads ?? []) : []) checkOf.set(id, event);
  }
}
