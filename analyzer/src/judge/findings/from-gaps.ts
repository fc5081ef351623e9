import type { Gap } from "@headwater/model";
import { inOrder } from "../../link/surveys.ts";
import { type Event, survivorOf } from "../../read/event.ts";
import { counted } from "../../read/gaps.ts";
import type { Rule } from "./rule.ts";

/** A finding cites only its first events. */
const ENOUGH = 1000;

/** A finding for each gap of these kinds. Its message is a whole sentence already. */
export function fromGaps(...kinds: Gap["kind"][]): Rule["find"] {
  return ({ gaps }) =>
    gaps
      .all()
      .filter(({ kind }) => kinds.includes(kind))
      .map((gap) => {
        const events: Event[] = [];
        for (const event of gap.events) {
          if (survivorOf(event).id === event.id && events.push(survivorOf(event)) === ENOUGH) break;
        }
        return { message: counted(gap.message, gap.events.size), isSentence: true, events: inOrder(events) };
      });
}
