import { InputError, isObject, type JsonObject, plural } from "@headwater/model";
import { object } from "../fields.ts";
import { checkDepth } from "../limits.ts";
import { transcriptsToRecords } from "../transcript/to-records.ts";
import type { Step, Transcript } from "../transcript/transcript.ts";
import { itemsOf, labelled, lineLabel, readItem } from "./documents.ts";
import type { Document, FileContext, Format } from "./format.ts";

interface TranscriptFormat extends Omit<Format, "matches" | "read"> {
  /** Whether one of a file's objects, on a line or in a list, shows that the file is of this format. */
  marks(item: JsonObject): boolean;
  read(documents: Document[], context: FileContext): Transcript[];
}

/** The format of a file that lists conversations. */
export function transcriptFormat({ marks, read, ...about }: TranscriptFormat): Format {
  return {
    ...about,
    matches: (documents) => documents.some(({ value }) => [value].flat().some((item) => isObject(item) && marks(item))),
    read(documents, context) {
      for (const { value, line } of documents) labelled(lineLabel(line), () => checkDepth(value, context.limits));
      const all = read(documents, context);
      const transcripts = all.filter(({ steps }) => steps?.length);
      if (transcripts.length === 0) throw new InputError(`it is one of ${about.description}, but holds no messages`);
      const empty = all.length - transcripts.length;
      if (empty > 0) context.warn(`left out for holding no messages: ${plural(empty, "run")}`);
      for (const { steps = [] } of transcripts) rank(steps);
      return transcriptsToRecords(transcripts, context.limits);
    },
  };
}

function rank(steps: Step[]): void {
  for (const [at, step] of steps.entries()) {
    if (at > 0 && steps[at - 1].message === step.message) step.rank = (steps[at - 1].rank ?? 0) + 1;
  }
}

/** Reads each of a file's objects. A fault is told with its place. */
export function mapItems<T>(documents: Document[], read: (item: JsonObject, index: number) => T): T[] {
  return itemsOf(documents).map((item, index) => readItem(item, (value) => read(object(value) as JsonObject, index)));
}
