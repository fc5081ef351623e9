// How a step reads as a row, on every surface that lists steps.
import { type Json, parseJson } from "../plumbing/json.ts";
import { withoutTerminalCodes } from "../plumbing/text.ts";
import type { RunEvent } from "../run/event.ts";
import { declaredLine } from "./declared.ts";

const ROLES = { person: "User", system: "System prompt", agent: "Agent" };

/** Who speaks, or what ran: "User", "Bash: npm test". */
export function eventTitle(event: Pick<RunEvent, "kind" | "name" | "subject" | "actor" | "role">): string {
  switch (event.kind) {
    case "input":
      return event.actor ?? (event.role ? ROLES[event.role] : "Input");
    case "output":
      return "Reply";
    case "model":
      return event.actor ?? "Model";
    default:
      return event.subject ? `${event.name}: ${event.subject}` : event.name;
  }
}

type Previewed = Pick<RunEvent, "kind" | "subject" | "error" | "preview" | "resultPreview" | "details">;

/** What it said or was asked, less what its title says, and what came back. */
export function eventParts(event: Previewed): [asked: string, result: string] {
  const asked = readable(event.preview, event.subject);
  const result = readable(event.error ?? event.resultPreview ?? "");
  return [asked || (event.preview || result ? "" : declaredLine(event)), result === asked ? "" : result];
}

/** The one line that stands for an event. A row may be cut short, so an error takes the place of the rest. */
export function eventLine(event: Previewed): string {
  return event.error ? readable(event.error) : eventParts(event).filter(Boolean).join(" → ");
}

/** These say what a call is about. They come first, and need no name. */
const MAIN_KEY = /^(?:description|command|cmd|query|q|question|prompt|pattern|url|sql|code|text|message|content)$/i;

/** A preview in plain words: `{"query":"ferries","limit":5}` reads `ferries, limit: 5`. Other text stays as it is. */
export function readable(preview: string, subject?: string): string {
  if (preview === subject) return "";
  const value = /^[{[]/.test(preview) ? parsed(preview) : undefined;
  if (value === undefined) return preview;
  const words = withoutTerminalCodes(wordsOf(value, subject)).replace(/\s+/g, " ").trim();
  return words && preview.endsWith("…") && !words.endsWith("…") ? `${words}…` : words;
}

function wordsOf(value: Json, subject?: string): string {
  if (typeof value === "string") return value === "" ? '""' : readable(value);
  if (typeof value !== "object" || value === null) return `${value}`;
  if (Array.isArray(value)) {
    const items = value.map((item) => wordsOf(item)).filter(Boolean);
    return value.length === 0 ? "none" : items.join(value.some((item) => typeof item === "object") ? "; " : ", ");
  }
  // The title leaves out a file's folder, and a command's `cd`.
  const end = subject?.replace(/^…/, "");
  const isInTitle = (item: Json): boolean =>
    typeof item === "string" &&
    end !== undefined &&
    item.endsWith(end) &&
    /^$|&& $|^\S+$|[\\/]$/.test(item.slice(0, -end.length));
  // A command too long for the title is told by its description, if it has one.
  const isDescribed = (key: string): boolean => key === "command" && end !== undefined && "description" in value;
  const isMain = ([key, item]: [string, Json]): boolean => MAIN_KEY.test(key) && typeof item === "string";
  return Object.entries(value)
    .filter(([key, item]) => !isInTitle(item) && !isDescribed(key) && !(key === "type" && item === "text"))
    .sort((a, b) => +isMain(b) - +isMain(a))
    .map((entry) => (isMain(entry) ? wordsOf(entry[1]) : `${entry[0]}: ${wordsOf(entry[1]) || "none"}`))
    .join(", ");
}

const STRINGS = /"(?:[^"\\]|\\.){0,999}"/g;
const MOST_TRIES = 4;

/** A preview that was cut is closed where it stops, or else at one of its last commas. */
function parsed(preview: string): Json | undefined {
  const isCut = preview.endsWith("…");
  let text = isCut ? preview.slice(0, -1).replace(/\\{1,8}(?:u[\da-f]{0,3})?$/i, "") : preview;
  for (let tries = isCut ? MOST_TRIES : 1; tries > 0; tries--) {
    try {
      return parseJson(isCut ? closed(text) : text);
    } catch {
      text = text.slice(0, Math.max(0, text.lastIndexOf(",")));
    }
  }
  return undefined;
}

function closed(start: string): string {
  const [structure, ...openString] = start.replace(STRINGS, "").split('"');
  const closers: string[] = [];
  for (const sign of structure) {
    if (sign === "{" || sign === "[") closers.unshift(sign === "{" ? "}" : "]");
    else if (sign === closers[0]) closers.shift();
  }
  return `${start}${openString.length > 0 ? '…"' : ""}${closers.join("")}`;
}
