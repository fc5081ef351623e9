// The pieces that stories share.
import { type EventStatus, type Gap, oneLine, type Run, type RunEvent } from "@headwater/model";
import { indented, type Line, type Paragraph, section } from "../terminal/story.ts";

/** How a story is to be told. */
export interface Telling {
  /** Print long lists in full. */
  all: boolean;
  /** A command about the same run, ready to paste. */
  command(name: string, ...operands: string[]): string;
  /** The run's page, if a server holds it. */
  link?: string;
}

export type Suggestion = [purpose: string, command: string];

/** Finds the events of one answer by id. */
export function eventIndex<Event extends RunEvent>(events: Event[]): (id: string) => Event {
  const byId = new Map(events.map((event) => [event.id, event]));
  return (id) => {
    const event = byId.get(id);
    if (!event) throw new Error(`The answer cites event ${id}, but does not hold it.`);
    return event;
  };
}

/** "step 12 (get_order)". */
export function nameOf(event: RunEvent): string {
  const name = oneLine(event.name, 60);
  return event.step === undefined
    ? `${event.kind === "other" ? "span" : event.kind} "${name}"`
    : `step ${event.step} (${name})`;
}

/** The shortest way to name an event in a command. */
export function handleOf(event: RunEvent): string {
  return `${event.step ?? event.id}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function statusWords(run: Run): string {
  return run.status.replace("-", " ");
}

/** "a, b, c and 4 more". */
export function listed(items: string[], most: number, telling: Pick<Telling, "all">): string {
  const shown =
    telling.all || items.length <= most + 1 ? items : [...items.slice(0, most), `${items.length - most} more`];
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** The lines of the first few items, and a count of the rest. */
export function capped<T>(
  items: T[],
  most: number,
  telling: Pick<Telling, "all">,
  linesOf: (item: T) => Line | Line[],
): Line[] {
  if (telling.all || items.length <= most + 1) return items.flatMap(linesOf);
  const rest = (items.length - most).toLocaleString("en-US");
  return [...items.slice(0, most).flatMap(linesOf), indented(`… and ${rest} more (--all shows them)`, "quiet")];
}

export function gapsSection(gaps: Gap[], telling: Telling): Paragraph {
  const lines = capped(gaps, 4, telling, (gap) => ({ lead: "  - ", text: gap.message, tone: "doubt" }));
  return section("Gaps in the trace", lines);
}

export function suggestions(heading: string, items: Suggestion[]): Paragraph {
  return section(
    heading,
    items.flatMap(([purpose, command]) => [indented(`${purpose}:`, "quiet"), indented(command, "command", 2)]),
  );
}

export function nextSection(items: Suggestion[], { link }: Telling): Paragraph {
  return suggestions("Next", link ? [...items, ["In the browser", link]] : items);
}

export function runHeading(run: Run): Line {
  return { text: `Run "${oneLine(run.name, 80)}": ${statusWords(run)}`, tone: "strong" };
}

const OUTCOMES: Record<EventStatus, string> = {
  ok: "succeeded",
  error: "failed",
  waiting: "is waiting",
  running: "has not ended",
  unknown: "has no recorded result",
};

export function outcomeWords(event: RunEvent): string {
  const inferred = event.status === "error" && event.inferred?.includes("status") ? " (inferred from its result)" : "";
  return `${OUTCOMES[event.status]}${inferred}${event.recovered ? ", and was recovered from" : ""}`;
}

/** What an event said, or was asked and answered, in one short line. */
export function glimpse(event: RunEvent): string {
  const result = event.error ?? event.resultPreview;
  if (!event.preview || !result || result === event.preview) return oneLine(event.preview || result || "", 160);
  return `${oneLine(event.preview, 70)} → ${oneLine(result, 90)}`;
}

export function glimpseLines(event: RunEvent, depth: number): Line[] {
  const text = glimpse(event);
  return text === "" ? [] : [indented(text, "quiet", depth)];
}
