import type { Policy } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import type { Stream } from "../../common/flow.ts";
import { fits } from "../../common/patterns.ts";
import type { Event } from "../../read/event.ts";

/** The first policy that covers the run. `hasRival` says that an earlier one would, if only an agent had its name. */
export function policyFor(events: Stream<Event>, policies: Policy[]): { policy?: Policy; hasRival: boolean } {
  const [services, agents] = [new Set<unknown>(), new Set<unknown>()];
  const note = (event: Event): void => {
    services.add(event.span.resource["service.name"]);
    if (event.kind !== "input") agents.add(event.actor);
  };
  if (policies.length > 0) events.each(note, [services, agents]);
  const covers = (pattern: string | undefined, names: Set<unknown>): boolean =>
    pattern === undefined || unique([...names]).some((name) => fits(pattern, `${name}`));
  return events.relyOn(() => {
    const ofService = policies.filter(({ service }) => covers(service, services));
    const policy = ofService.find(({ agent }) => covers(agent, agents));
    return { policy, hasRival: policy !== ofService[0] };
  });
}
