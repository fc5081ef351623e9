import { ResourceMap } from "../actions/resource-links.ts";
import type { Event } from "../events/event.ts";
import { stepName } from "../phrases.ts";

import type { Rule } from "./rule.ts";

export const staleFact: Rule = {
  name: "stale-fact",
  severity: "high",
  advice: "Check again after anything changes what was checked.",
  *find({ steps, graph }) {
    const checkOf = new ResourceMap<Event>();
    const changedBy = new Map<Event, Event>();
    const latestOfName = new Map<string, Event>();
    for (const event of steps) {
      if (event.effect) {
        const linked = graph
          .into(event)
          .flatMap(({ from, kind }) => (from.kind === "validation" && kind !== "context" ? from : []));
        const onSameResource = [...(event.reads ?? []), ...(event.writes ?? [])].flatMap(
          ({ id }) => checkOf.get(id) ?? [],
        );
        // An agent that changes what it has just checked is working on it, and knows.
        const reliedOn = [...linked, ...onSameResource.filter((check) => changedBy.get(check)?.kind === "world")];
        const check = reliedOn.find((check) => changedBy.has(check) && latestOfName.get(check.name) === check);
        const change = check && changedBy.get(check);
        if (change && change !== event.retryOf)
          yield {
            message: `relied on ${stepName(check)}, though ${stepName(change)} had since changed what that checked.`,
            events: [event, check, change],
          };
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
  },
};
