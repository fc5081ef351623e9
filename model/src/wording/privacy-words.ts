// Erasure, retention and the access log, as both the command and the interface tell them.
import type { Json } from "../plumbing/json.ts";
import { plural } from "../plumbing/text.ts";
import type { AccessEntry, Erasure, ErasureRequest, Retention } from "../service/privacy.ts";

const MOST_IDS = 3;
/** They are there for the server and for checks. The API gives them. */
const NOT_FOR_PEOPLE = ["mac", "runToken", "rulesRead"];

export const NOT_REACHED =
  "Copies in Kafka, backups, bundles and other exports, SDK spools and sent alerts are not reached.";

export const erasesNothing = ({ content, everything, forged }: Erasure): boolean => content + everything + forged === 0;

export function erasureWords(erasure: Erasure, request: ErasureRequest): string {
  const { done, runs, content, everything, forged } = erasure;
  if (erasesNothing(erasure))
    return request.run
      ? "The run has nothing of that kind left to erase."
      : "No record was found to mention the subject, as it is spelled here.";
  const losses = [
    content > 0 && `the content of ${plural(content, "record")}`,
    everything > 0 && `all but the ids of ${plural(everything, "record")}`,
    forged > 0 && `${plural(forged, "row")} that did not come through Headwater`,
  ].filter(Boolean);
  return `${done ? "Erased" : "This would erase"} ${losses.join(", and ")}, in ${plural(runs, "run")}.`;
}

/** In days, of content and of structure. Content goes with the structure at the latest. */
function lifetimes({ contentDays, structureDays }: Retention): number[] {
  return [Math.min(contentDays ?? Infinity, structureDays ?? Infinity), structureDays ?? Infinity];
}

export const shortens = (wanted: Retention, now: Retention): boolean =>
  lifetimes(wanted).some((lifetime, at) => lifetime < lifetimes(now)[at]);

export function retentionWords(retention: Retention): string {
  const [content, structure] = lifetimes(retention).map((days) => (days === Infinity ? "ever" : plural(days, "day")));
  return `content for ${content}, and structure for ${structure}`;
}

export const accessFacts = ({ details }: AccessEntry): string =>
  Object.entries(details)
    .flatMap(([name, value]) => factOf(name, value) ?? [])
    .join(", ");

function factOf(name: string, value: Json): string | undefined {
  if (NOT_FOR_PEOPLE.includes(name)) return undefined;
  const kept = /^(content|structure)Days$/.exec(name)?.[1];
  if (kept) return `${kept} is kept for ${value === null ? "ever" : plural(Number(value), "day")}`;
  if (value === null) return name === "traceIds" ? "the whole project" : undefined;
  if (!Array.isArray(value)) return `${name} ${JSON.stringify(value)}`;
  const rest = value.length > MOST_IDS ? ` and ${value.length - MOST_IDS} more` : "";
  return value.length > 0 ? `${name} ${value.slice(0, MOST_IDS).join(" ")}${rest}` : undefined;
}

export const damageWarning = (parts: number): string =>
  `The store has set aside ${plural(parts, "damaged part")}, so records may be missing, and no erasure reaches what ` +
  "lies there. The server's log names the folders when it starts.";
