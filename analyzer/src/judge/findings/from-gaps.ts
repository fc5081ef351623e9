import type { Gap } from "@headwater/model";
import type { Rule } from "./rule.ts";

/** A finding for each gap of these kinds. Its message is a whole sentence already. */
export function fromGaps(...kinds: Gap["kind"][]): Rule["find"] {
  return ({ gaps, events }) =>
    gaps
      .list()
      .filter(({ kind }) => kinds.includes(kind))
      .map((gap) => {
        const concerned = new Set(gap.events);
        return { message: gap.message, isSentence: true, events: events.filter(({ id }) => concerned.has(id)) };
      });
}
