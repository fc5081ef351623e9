import type { RunEvent } from "@headwater/model";
import { declaredLine } from "./declared.ts";
import { sentenceCase } from "./format.ts";

/** Who speaks, or what ran. */
export function eventTitle(event: RunEvent): string {
  switch (event.kind) {
    case "input":
      return event.actor ?? sentenceCase(event.role ?? "input");
    case "output":
      return "Reply";
    case "model":
      return event.actor ?? "Model";
    default:
      return event.subject ? `${event.name}: ${event.subject}` : event.name;
  }
}

/** The one line that stands for an event. */
export function eventLine(event: Pick<RunEvent, "kind" | "error" | "preview" | "resultPreview" | "details">): string {
  if (event.error) return event.error;
  if (event.kind === "model") return event.resultPreview || event.preview;
  return [event.preview, event.resultPreview].filter(Boolean).join(" → ") || declaredLine(event);
}

/** An event as the source of a value: "the result of find_order". */
export function sourceText(event: RunEvent): string {
  if (event.kind === "tool") return `result of ${event.name}`;
  if (event.kind === "model" || event.kind === "output") return "the model's own output";
  if (event.kind !== "input") return event.name === event.kind ? `the ${event.kind}` : `${event.kind} ${event.name}`;
  if (event.role === "system") return "the system prompt";
  return event.role === "person" ? `message from ${event.actor ?? "the person"}` : `message from ${eventTitle(event)}`;
}

export function hasTime({ start, inferred }: RunEvent): boolean {
  return start !== "0" && !inferred?.includes("time");
}
