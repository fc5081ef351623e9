import { stepName } from "@headwater/model";
import type { Event } from "../../read/event.ts";
import { isRecall, overtakenValues } from "../values/overtaken.ts";
import { refuterOf } from "./refutation.ts";
import type { Rule } from "./rule.ts";

export const refutedMemory: Rule = {
  name: "refuted-memory",
  finds: "A memory was used after it was refuted. Medium if inferred: a record gave another value after the recall.",
  severity: "high",
  excusedBy: "content",
  advice: "Overwrite or drop a memory when it is refuted.",
  *find(run) {
    yield* overtakenValues(run).filter(({ events: [, seen] }) => seen && isRecall(seen));
    const refuted = new Map<string | undefined, Event>();
    for (const event of run.ofKind("memory")) {
      const { operation, key } = event.details?.memory ?? {};
      if (operation === "write") refuted.delete(key);
      const earlier = refuted.get(key);
      if (earlier && earlier.index < event.index)
        yield { message: `recalled a memory that ${stepName(earlier)} had refuted.`, events: [event, earlier] };
      const refuter = refuterOf(event);
      if (!refuter) continue;
      refuted.set(key, refuter);
      const user = event.consequences.find(
        ({ to, kind }) => to.effect && kind !== "context" && to.index > refuter.index,
      )?.to;
      if (user)
        yield {
          message: `used the memory of step ${event.step}, which ${stepName(refuter)} had refuted.`,
          events: [user, event, refuter],
        };
    }
  },
};
