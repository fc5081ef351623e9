import { oneLine, stepName } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import type { Rule } from "./rule.ts";

export const opinion: Rule = {
  name: "opinion",
  finds: "The judge found a fault, and its quotes are in the trace. It may also rate one high or low.",
  severity: "medium",
  basis: "model",
  excusedBy: "nothing",
  advice: "The quotes are in the trace, but the reasoning is a model's. Read them, and confirm or dismiss it.",
  *find({ opinion, withId }) {
    for (const { title, severity, reason, quotes } of opinion?.claims?.faults ?? []) {
      const events = quotes.map(({ event }) => withId(event) as Event);
      const model = oneLine(opinion?.model ?? "", 100);
      const message = `${model} faults ${stepName(events[0])}: ${title}. ${reason}`;
      yield { message: `The judge ${message}`, isSentence: true, events, check: title, severity, model, quotes };
    }
  },
};
