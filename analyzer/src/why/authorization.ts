import type { Why } from "@headwater/model";
import { type Event, isRequest } from "../events/event.ts";
import { capitalized, quoted, stepName } from "../phrases.ts";
import type { Run } from "../run.ts";
import { stated } from "./statements.ts";

export function authorization({ graph, steps }: Run, event: Event): Why["authorization"] {
  const grants = graph.into(event).flatMap((link) => (link.kind === "authority" ? link.from : []));
  const grant = (kind: Event["kind"]): string | null => grants.findLast((from) => from.kind === kind)?.id ?? null;
  const statements = grants.map((from) => stated(`${capitalized(stepName(from))} permitted it.`, from));
  if (event.effect && grants.length === 0) {
    const message = steps.slice(0, event.step).findLast(isRequest);
    statements.push(stated("No intent, lease or approval is recorded for it."));
    if (message)
      statements.push(
        stated(
          `The only evidence is the person's last message before it, at step ${message.step}: ${quoted(message.input, 200)}`,
          message,
        ),
      );
  }
  return { intent: grant("intent"), lease: grant("lease"), approval: grant("approval"), statements };
}
