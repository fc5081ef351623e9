import { amend, type Stream } from "../../common/flow.ts";
import { UndoableSet } from "../../common/undo.ts";
import type { Event } from "../event.ts";

/** These libraries make the agent's own model call from inside the guardrail. */
const WRAPS_THE_AGENT = /guardrails/i;

/** An embedding is no turn of the agent's, nor is a call that a reranker or a check makes. They are still paid for. */
export function setAside(events: Stream<Event>): void {
  const judging = new UndoableSet<Event | undefined>();
  events.each((event) => {
    const { kind, purpose, parent, span } = event;
    if (judging.size > 0 && judging.has(parent)) {
      judging.add(event);
      if (kind === "validation") return;
      const said = { prompt: undefined, reply: undefined, actor: undefined };
      amend(event, { kind: "other", metered: kind === "model", ...said });
    } else if (kind === "model" && event.embeds) amend(event, { kind: "embedding" });
    else if (purpose && !WRAPS_THE_AGENT.test(span.scope.name)) judging.add(event);
    if (purpose === "reranks" && event.usage?.inputTokens != null) amend(event, { metered: true });
  });
}
