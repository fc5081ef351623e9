import type { Policy } from "@headwater/model";
import { unique } from "./collections.ts";
import type { Event } from "./events/event.ts";
import { fits } from "./patterns.ts";

/** The first policy that covers the run. `hasRival` says that an earlier one would, if only an agent had its name. */
export function policyFor(events: Event[], policies: Policy[]): { policy?: Policy; hasRival: boolean } {
  if (policies.length === 0) return { hasRival: false };
  const services = unique(events.map(({ span }) => span.resource["service.name"]));
  const agents = unique(events.map((event) => (event.kind === "input" ? undefined : event.actor)));
  const covers = (pattern: string | undefined, names: unknown[]): boolean =>
    pattern === undefined || names.some((name) => fits(pattern, `${name}`));
  const ofService = policies.filter(({ service }) => covers(service, services));
  const policy = ofService.find(({ agent }) => covers(agent, agents));
  return { policy, hasRival: policy !== ofService[0] };
}
