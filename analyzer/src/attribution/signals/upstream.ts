import { isAction } from "../../events/event.ts";
import type { Signal } from "./signal.ts";

/** The failure depends on it. Of such steps, the earlier had more to spoil. */
export const upstream: Signal = function* ({ candidates, upstream, surface }) {
  const sources = candidates.filter(
    (event) => upstream.has(event) && event !== surface && (isAction(event) || event.kind === "model"),
  );
  for (const [place, event] of sources.entries()) {
    yield {
      event,
      strength: 1 - place / (2 * sources.length),
      reason: "it produced something that the failure depends on",
    };
  }
};
