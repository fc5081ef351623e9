import { walk } from "../../../link/graph/graph.ts";
import { isAction, isRequest } from "../../../read/event.ts";
import type { Signal } from "./signal.ts";

/**
 * The failure depends on it, the earlier the more. An omission leaves no edge, so other steps that decide or act
 * count a little too, and so does a person's later message that an effect was based on.
 */
export const upstream: Signal = function* (run) {
  const { candidates, upstream, surface } = run;
  const effects = candidates.filter((event) => event.effect);
  const behindEffects = walk(run, effects, "causes", (edge) => edge.kind === "requested" || edge.kind === "prompted");
  const opening = candidates.find(isRequest);
  for (const [place, event] of candidates.entries()) {
    const earliness = 1 - place / (2 * candidates.length);
    if (isRequest(event)) {
      const isChoice =
        event !== opening && behindEffects.has(event) && !event.causes.some((edge) => edge.relation === "confirms");
      if (isChoice)
        yield {
          event,
          strength: 1,
          reason: "the person made the request that an effect was based on",
          class: "specification",
        };
    } else if (event === surface || event === surface.requestedBy) {
      if (surface.status !== "error") yield { event, strength: earliness / 8, reason: "the run ended here" };
    } else if (isAction(event) || event.kind === "model") {
      const feeds = upstream.has(event);
      yield {
        event,
        strength: earliness / (feeds ? 2 : 8),
        reason: feeds
          ? "it produced something that the failure depends on"
          : "the agent acted before the failure, with no recorded link to it",
      };
    }
  }
};
