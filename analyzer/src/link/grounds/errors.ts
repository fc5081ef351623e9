// The links between errors and the work around them: the edit that an error quotes, and the effect that answers it.
import { oneLine } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import type { Stream } from "../../common/flow.ts";
import { addEdge } from "../../read/edge.ts";
import { type Event, isAction, isError, isRequest } from "../../read/event.ts";
import { leavesOf } from "../../read/payloads.ts";
import { runsCommand } from "../actions/access.ts";
import { nameOfFile, pathsOf } from "../files/paths.ts";
import { wasInHand } from "./records.ts";
import { proseOf } from "./sentences.ts";

/** All that a failed step said. Its `error` may be only the first or the last of it. */
export function complaintOf({ error, output }: Event): string {
  const said = proseOf(output);
  return !error || said.includes(error.slice(0, 40)) ? said : proseOf([error, said]);
}

const runsCode = (event: Event): boolean => event.kind === "validation" || runsCommand(event);

/** The names of the files that it wrote, without their folders. */
const filesOf = ({ writes }: Event): string[] => pathsOf(writes).map(nameOfFile);

const MAX_NAMES = 200;

function fileNamesIn(text: string): string[] {
  const words = text.split(/[^\p{L}\p{N}_.-]/u).map((word) => (word.endsWith(".") ? word.slice(0, -1) : word));
  return unique(words.filter((word) => word.includes("."))).slice(0, MAX_NAMES);
}

const MAX_OPEN = 3;

/** Links an error to an effect on a file that it names or on the same target, or to the fix that was tried at once. */
export function linkAnsweredErrors(events: Stream<Event>): void {
  const now: { open: { error: Event; names: string[] }[] } = { open: [] };
  events.each((event) => {
    if (isRequest(event)) now.open = [];
    if (!isAction(event) || (now.open.length === 0 && !isError(event))) return;
    const passes = event.kind === "validation" && !isError(event);
    now.open = now.open.filter(({ error }) => error !== event.retryOf && !(passes && error.kind === "validation"));
    for (const { error, names } of event.effect ? now.open : []) {
      const files = filesOf(event);
      const named = files.find((file) => names.includes(file));
      const isJustSeen = event.requestedBy?.causes.some(({ from }) => from === error);
      const isFix = runsCode(error) ? files.length > 0 : error.target !== undefined && error.target === event.target;
      if (wasInHand(error, event) && (named || (isJustSeen && isFix)))
        addEdge(error, event, "grounds", {
          confidence: named ? 0.85 : 0.6,
          relation: "responds-to",
          evidence: named ? [{ value: named }] : undefined,
        });
    }
    if (isError(event))
      now.open = [...now.open, { error: event, names: fileNamesIn(complaintOf(event)) }].slice(-MAX_OPEN);
  }, now);
}

const MAX_EDITS = 32;
/** The confidence of an error that has the edit's own words, and not only its file's name. */
export const QUOTES_WORDS = 0.9;

/** Links a failed check or command to the latest edit of each file that it names, or to the one whose words it has. */
export function linkQuotedEdits(events: Stream<Event>): void {
  const now: { edits: Event[]; havePassed: boolean } = { edits: [], havePassed: false };
  events.each((event) => {
    if (!isAction(event)) return;
    if (isError(event)) {
      if (now.edits.length > 0 && runsCode(event)) linkEdits(now.edits, event);
    } else if (event.kind === "validation") now.havePassed = true;
    else if (filesOf(event).length > 0) {
      now.edits = [...(now.havePassed ? [] : now.edits), event].slice(-MAX_EDITS);
      now.havePassed = false;
    }
  }, now);
}

function linkEdits(edits: Event[], error: Event): void {
  const complaint = complaintOf(error);
  const named = fileNamesIn(complaint);
  for (const file of new Set(edits.flatMap(filesOf).filter((file) => named.includes(file)))) {
    const ofFile = edits.filter((edit) => filesOf(edit).includes(file));
    let words: string | undefined;
    const quoted = ofFile.findLast((edit) => (words = quoteOf(edit, complaint)));
    addEdge(quoted ?? ofFile[ofFile.length - 1], error, "grounds", {
      confidence: quoted ? QUOTES_WORDS : 0.6,
      relation: "quotes",
      evidence: [{ value: oneLine(words ?? file, 120) }],
    });
  }
}

const SHORTEST_QUOTE = 8;
const MAX_COMPARED = 300;

/** A line that the edit brought in, or a name that the error puts in quotation marks and the edit brought in. */
function quoteOf(edit: Event, complaint: string): string | undefined {
  const texts = leavesOf(edit.input).filter(({ key }) => !/path|file/i.test(key));
  const [before, after] = [true, false].map((isOld) =>
    proseOf(texts.filter(({ key }) => /^old/i.test(key) === isOld).map(({ value }) => value)),
  );
  const lines = after.split("\n", MAX_COMPARED).map((line) => line.replace(/^\+/, "").trim());
  const names = Array.from(complaint.matchAll(/['`‘]([^\s'`’]{4,80})['`’]/g), (match) => match[1]);
  const isNew = (words: string): boolean =>
    !before.includes(words) && !filesOf(edit).some((file) => words.endsWith(file));
  return (
    lines.find((line) => line.length >= SHORTEST_QUOTE && complaint.includes(line) && isNew(line)) ??
    names.slice(0, MAX_COMPARED).find((name) => after.includes(name) && isNew(name))
  );
}
