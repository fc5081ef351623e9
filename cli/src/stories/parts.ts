// The pieces that stories share.
import {
  type EventStatus,
  eventParts,
  type Gap,
  oneLine,
  type PageTotal,
  type Run,
  type RunEvent,
  totalWords,
} from "@headwater/model";
import { indented, type Line, type Paragraph, section, type Tone } from "../terminal/story.ts";
import { wordsFor } from "./words-for.ts";

/** How a story is to be told. */
export interface Telling {
  /** Print long lists in full. */
  all: boolean;
  /** A command about the same run, ready to paste. */
  command(name: string, ...operands: string[]): string;
  /** The run's page, if a server holds it. */
  link?: string;
}

export type Listing = Pick<Telling, "all">;

export type Suggestion = [purpose: string, command: string];

export type EventOf = (id: string) => RunEvent;

/** Finds the events of one answer by id. */
export function eventIndex(events: RunEvent[]): EventOf {
  const byId = new Map(events.map((event) => [event.id, event]));
  return (id) => {
    const event = byId.get(id);
    if (!event) throw new Error(`The answer cites event ${id}, but does not hold it.`);
    return event;
  };
}

/** The shortest way to name an event in a command. */
export function handleOf(event: RunEvent): string {
  return `${event.step ?? event.id}`;
}

export function statusWords(run: Run): string {
  return run.status.replace("-", " ");
}

/** How many items a list may show. */
export function room(most: number, { all }: Listing): number {
  return all ? Number.POSITIVE_INFINITY : most;
}

/** The lines of the first few items, and a count of the rest. */
export function capped<T>(items: T[], most: number, telling: Listing, linesOf: (item: T) => Line | Line[]): Line[] {
  if (items.length <= room(most, telling) + 1) return items.flatMap(linesOf);
  const lines = items.slice(0, most).flatMap(linesOf);
  const rest = (items.length - most).toLocaleString("en-US");
  const lead = lines[0].lead?.replace(/\S/g, " ");
  return [...lines, { lead, text: `… and ${rest} more (--all shows them)`, tone: "quiet" }];
}

export function bullet(text: string, tone?: Tone): Line {
  return { lead: "  - ", text, tone };
}

export function gapsSection(gaps: Gap[], telling: Telling): Paragraph {
  const lines = capped(gaps, 4, telling, (gap) => bullet(gap.message, "doubt"));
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

export const OUTCOMES: Record<EventStatus, string> = {
  ok: "succeeded",
  error: "failed",
  waiting: "is waiting",
  running: "has not ended",
  unknown: "has no recorded result",
};

export function outcomeWords({ status, inferred, recovered }: RunEvent): string {
  const words = `${wordsFor(OUTCOMES, status)}${recovered ? ", but the run recovered" : ""}`;
  return marked(words, status === "error" && Boolean(inferred?.includes("status")));
}

export function marked(text: string, inferred: boolean): string {
  return inferred ? `${text} [inferred]` : text;
}

/** What an event said, or was asked and answered, in about `length` characters. */
export function glimpse(event: RunEvent, length: number): string {
  const [preview, result] = eventParts(event);
  if (!preview || !result) return oneLine(preview || result, length);
  const asked = oneLine(preview, Math.max(Math.floor(length * 0.4), length - result.length));
  return `${asked} → ${oneLine(result, length - asked.length)}`;
}

export function glimpseLines(event: RunEvent, length = 180): Line[] {
  const text = glimpse(event, length);
  return text === "" ? [] : [indented(text, "quiet", 2)];
}

export function listHeading(shown: number, count: PageTotal, noun: string): Line {
  const all = totalWords(count, noun);
  const text = shown < count.total ? `The newest ${shown} of ${all} (--limit shows more).` : `${all}, newest first.`;
  return { text, tone: "strong" };
}
