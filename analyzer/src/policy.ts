import type { Policy } from "@headwater/model";
import { unique } from "./collections.ts";
import type { Event } from "./events/event.ts";
import { fits } from "./patterns.ts";

export function policyFor(events: Event[], policies: Policy[]): Policy | undefined {
  if (policies.length === 0) return undefined;
  const services = unique(events.map(({ span }) => span.resource["service.name"]));
  const agents = unique(events.map((event) => (event.kind === "input" ? undefined : event.actor)));
  const covers = (pattern: string | undefined, names: unknown[]): boolean =>
    pattern === undefined || names.some((name) => fits(pattern, `${name}`));
  return policies.find(({ service, agent }) => covers(service, services) && covers(agent, agents));
}
