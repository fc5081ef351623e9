import { type AccessEntry, type AccessPage, accessFacts } from "@headwater/model";
import { indented, type Line, type Story } from "../terminal/story.ts";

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

function entryLines(entry: AccessEntry): Line[] {
  const { sequence, time, action, by } = entry;
  const facts = accessFacts(entry);
  return [{ text: `${sequence}  ${time}  ${action}  by ${by}` }, ...(facts ? [indented(facts, "quiet")] : [])];
}
