import type { Stream } from "../../common/flow.ts";
import { addEdge } from "../../read/edge.ts";
import { type Event, isRequest } from "../../read/event.ts";
import { leavesOf, textOf } from "../../read/payloads.ts";

const MAX_EDITS = 16;
/** Tests seldom read prose, logs, tables or pictures. */
export const NOT_CODE = /\.(?:md|rst|txt|log|out|csv|tsv|pdf|png|jpe?g|gif|svg)$/i;

/**
 * Links a test run to the latest edits of code since the tests before it. Checks in a row, such as a linter and then
 * the tests, share those edits. The trace does not show what a test covers, so this is a presumption.
 */
export function linkChecks(events: Stream<Event>): void {
  const now: { edits: { edit: Event; file: string }[]; checked: boolean } = { edits: [], checked: false };
  events.each((event) => {
    const file = event.writes?.find(({ id }) => id.startsWith("file:") && !NOT_CODE.test(id))?.id;
    if (file && event.status !== "error") {
      now.edits = [...(now.checked ? [] : now.edits), { edit: event, file }].slice(-MAX_EDITS);
      now.checked = false;
    } else if (event.kind === "validation" && event.inferred?.includes("kind")) {
      now.checked = true;
      for (const { edit, file } of now.edits)
        addEdge(edit, event, "evidence", { confidence: 0.6, relation: "verifies", evidence: [{ value: file }] });
    }
  }, now);
}

/** Links a guardrail or an evaluator to the latest message or answer, if it was handed that. */
export function linkJudged(events: Stream<Event>): void {
  const now: { said?: Event } = { said: undefined };
  events.each((event) => {
    if (isRequest(event) || (event.kind === "model" && event.output)) now.said = event;
    if (event.kind !== "validation" || !event.purpose || !now.said) return;
    const words = textOf(now.said.output ?? now.said.input).trim();
    if (words && leavesOf(event.input).some(({ value }) => `${value}`.includes(words)))
      addEdge(now.said, event, "evidence", { confidence: 0.9, relation: "verifies" });
  }, now);
}
