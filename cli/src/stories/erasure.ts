import {
  damageWarning,
  type Erasure,
  type ErasureRequest,
  erasesNothing,
  erasureWords,
  NOT_REACHED,
  oneLine,
  plural,
} from "@headwater/model";
import { indented, type Line, type Story, section } from "../terminal/story.ts";

export function erasureStory(erasure: Erasure, request: ErasureRequest): Story {
  const { done, runs, runIds, passedOver = [], tied = [], damagedParts } = erasure;
  const unreached: Line[] = damagedParts ? [{ text: damageWarning(damagedParts), tone: "bad" }] : [];
  const notMatched = section(
    "Not matched, since the subject is only a part of them",
    passedOver.map(({ value, records }) => indented(`${value}, in ${plural(records, "record")}`)),
  );
  const text = erasureWords(erasure, request);
  if (erasesNothing(erasure)) return [[{ text }], notMatched, unreached];
  const notes = [
    request.run &&
      !request.everything &&
      "The run's id, the names of its steps, times and usage are structure, and stay. --everything erases them too.",
    tied.length > 0 &&
      "Those identifiers stood beside the subject, and may be someone else's. Preview each with --subject.",
    request.subject &&
      "Only this value is looked for. Other records of these runs stay, and may hold other details of the subject.",
    done
      ? `It is ${damagedParts ? "out of the tables" : "off the disk"}. ${NOT_REACHED}`
      : "Nothing was erased. It cannot be undone; to go ahead, add --yes.",
  ];
  return [
    [{ text, tone: "strong" }, ...runIds.map((id) => indented(oneLine(id, 200))), ...more(runs - runIds.length)],
    section("What matched", matchLines(erasure)),
    notMatched,
    section(
      `Tied to the subject (inferred), and ${done ? "still in the store" : "not erased with it"}`,
      tied.map(({ kind, value, records }) => indented(`${kind} ${value}, in ${plural(records, "record")}`)),
    ),
    notes.flatMap((text) => (text ? { text } : [])),
    unreached,
  ];
}

function matchLines({ matches, content, everything }: Erasure): Line[] {
  if (!matches) return [];
  const lines = matches.flatMap(({ runId, name, where, words, loses }) => [
    indented(
      `${oneLine(runId, 80)}: ${name || "a log record"}, ${where}${loses === "everything" ? " (erased whole)" : ""}`,
    ),
    indented(words, "quiet", 2),
  ]);
  return [...lines, ...more(content + everything - matches.length)];
}

const more = (count: number): Line[] => (count > 0 ? [indented(`and ${count} more`, "quiet")] : []);
