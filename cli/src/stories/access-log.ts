import { type AccessEntry, type AccessPage, type Json, plural } from "@headwater/model";
import { indented, type Line, type Story } from "../terminal/story.ts";

const MOST_IDS = 3;
/** They are there for the server and for checks. `--json` shows them. */
const NOT_FOR_PEOPLE = ["mac", "runToken", "rulesRead"];

export function accessStory({ entries, unsound, next }: AccessPage): Story {
  return [
    entries.length > 0 ? entries.flatMap(entryLines) : [{ text: "The access log has no entries here." }],
    unsound.map((place) => ({
      text: `Entry ${place} is not signed by the log's key. Run \`headwater audit check\`.`,
      tone: "bad",
    })),
    next === null ? [] : [{ text: `For earlier entries, add --before ${next}.`, tone: "quiet" }],
  ];
}

function entryLines({ sequence, time, action, by, details }: AccessEntry): Line[] {
  const facts = Object.entries(details).flatMap(([name, value]) => factOf(name, value) ?? []);
  return [
    { text: `${sequence}  ${time}  ${action}  by ${by}` },
    ...(facts.length > 0 ? [indented(facts.join(", "), "quiet")] : []),
  ];
}

function factOf(name: string, value: Json): string | undefined {
  if (NOT_FOR_PEOPLE.includes(name)) return undefined;
  const kept = /^(content|structure)Days$/.exec(name)?.[1];
  if (kept) return `${kept} is kept for ${value === null ? "ever" : plural(Number(value), "day")}`;
  if (value === null) return name === "traceIds" ? "the whole project" : undefined;
  if (!Array.isArray(value)) return `${name} ${JSON.stringify(value)}`;
  const rest = value.length > MOST_IDS ? ` and ${value.length - MOST_IDS} more` : "";
  return value.length > 0 ? `${name} ${value.slice(0, MOST_IDS).join(" ")}${rest}` : undefined;
}
