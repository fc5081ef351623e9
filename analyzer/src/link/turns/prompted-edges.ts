import { oneLine } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { UndoableMap } from "../../common/undo.ts";
import { addEdge } from "../../read/edge.ts";
import { type Event, isRequest, isStep } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { isConfirmation } from "./confirmation.ts";

/** Links each model call to the request that it served, and each confirmation to the proposal that it answers. */
export function linkPrompted(events: Stream<Event>): void {
  const briefs = new UndoableMap<Event, Event>();
  const now: { proposal?: Event } = { proposal: undefined };
  events.each((event) => {
    const { delegation } = event;
    if (
      delegation &&
      delegation.index < event.index &&
      isStep(event) &&
      !briefs.has(delegation) &&
      event.role !== "system"
    ) {
      briefs.set(delegation, event.kind === "input" ? event : delegation);
      addEdge(delegation, event, "requested", { relation: "delegates" });
    } else if (event.kind === "model") {
      const request = delegation ? briefs.get(delegation) : event.request;
      if (request) addEdge(request, event, "prompted");
    }

    if (delegation) return;
    if (isRequest(event)) {
      const words = textOf(event.input);
      if (now.proposal && isConfirmation(words)) {
        const evidence = [{ value: oneLine(words, 80) }];
        addEdge(now.proposal, event, "prompted", { confidence: 0.8, relation: "confirms", evidence });
      }
      now.proposal = undefined;
    } else if ((event.kind === "model" || event.kind === "output") && event.output) {
      // An `output` that only passes a model's words on is not the author of the proposal.
      if (event.output !== now.proposal?.output) now.proposal = event;
    }
  }, now);
}
