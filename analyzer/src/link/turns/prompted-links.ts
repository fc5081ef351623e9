import { oneLine } from "@headwater/model";
import { type Event, isRequest, isStep } from "../../read/event.ts";
import { inferredLink, type Link, protocolLink } from "../../read/link.ts";
import { textOf } from "../../read/payloads.ts";
import { isConfirmation } from "./confirmation.ts";

/** Links each model call to the request that it served, and each confirmation to the proposal that it answers. */
export function linkPrompted(events: Event[], links: Link[]): void {
  const briefs = new Map<Event, Event>();
  let proposal: Event | undefined;
  for (const event of events) {
    const { delegation } = event;
    if (
      delegation &&
      delegation.index < event.index &&
      isStep(event) &&
      !briefs.has(delegation) &&
      event.role !== "system"
    ) {
      briefs.set(delegation, event.kind === "input" ? event : delegation);
      links.push({ ...protocolLink(delegation, event, "requested"), relation: "delegates" });
    } else if (event.kind === "model") {
      const request = delegation ? briefs.get(delegation) : event.request;
      if (request) links.push(protocolLink(request, event, "prompted"));
    }

    if (delegation) continue;
    if (isRequest(event)) {
      const words = textOf(event.input);
      if (proposal && isConfirmation(words)) {
        const evidence = [{ value: oneLine(words, 80) }];
        links.push({ ...inferredLink(proposal, event, "prompted", 0.8), relation: "confirms", evidence });
      }
      proposal = undefined;
    } else if ((event.kind === "model" || event.kind === "output") && event.output) {
      // An `output` that only passes a model's words on is not the author of the proposal.
      if (event.output !== proposal?.output) proposal = event;
    }
  }
}
