import { eventTitle, type RunEvent } from "@headwater/model";

/** An event as the source of a value: "the result of find_order". */
export function sourceText(event: RunEvent): string {
  if (event.kind === "tool") return `result of ${event.name}`;
  if (event.kind === "model" || event.kind === "output") return "the model's own output";
  if (event.kind !== "input") return event.name === event.kind ? `the ${event.kind}` : `${event.kind} ${event.name}`;
  if (event.role === "system") return "the system prompt";
  return event.role === "person" ? `message from ${event.actor ?? "the user"}` : `message from ${eventTitle(event)}`;
}

export function hasTime({ start, inferred }: RunEvent): boolean {
  return start !== "0" && !inferred?.includes("time");
}
