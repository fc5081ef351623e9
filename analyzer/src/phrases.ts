// How answers speak of events, so that every report uses the same words.
import { oneLine } from "@headwater/model";
import type { Event } from "./events/event.ts";
import { textOf } from "./events/payloads.ts";

/** "step 12 (get_order)" */
export function stepName(event: Event): string {
  return event.step
    ? `step ${event.step} (${labelOf(event)})`
    : `${event.kind === "other" ? "span" : event.kind} "${oneLine(event.name, 60)}"`;
}

function labelOf({ kind, role, actor, name }: Event): string {
  if (kind === "input")
    return role === "system"
      ? "the instructions"
      : role === "agent"
        ? "an agent's message"
        : `${oneLine(actor ?? "the person", 40)}'s message`;
  if (kind === "model") return actor ? `${oneLine(actor, 40)}'s model call` : "a model call";
  return kind === "output" ? "the reply" : oneLine(name, 60);
}

export function quoted(payload: Event["input"], length = 120): string {
  const text = oneLine(textOf(payload), length);
  return typeof payload === "object" && payload !== null ? text : `"${text}"`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "a, b and c", or "a, b, c and 4 more". */
export function listed(items: string[], most = 3): string {
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length <= 1 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

export function ending(event: Event): string {
  if (event.status === "error") return event.error ? `failed with ${quoted(event.error)}` : "failed";
  if (event.status === "ok") return event.kind === "validation" ? "passed" : "succeeded";
  if (event.status === "waiting") return "is waiting";
  return event.status === "running" ? "started, and its outcome is unknown" : "has no recorded outcome";
}

const UNITS: [name: string, ms: number][] = [
  ["days", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
];

export function duration(ms: number): string {
  const [name, size] = UNITS.find(([, size]) => ms >= 2 * size) ?? ["ms", 1];
  return `${Math.round(ms / size)} ${name}`;
}
