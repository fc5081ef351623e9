import { InputError, type Json, LimitError } from "@headwater/model";
import { checkJsonFields, mostOf, newTally } from "../crowding.ts";
import { within } from "../fields.ts";
import { JsonSyntaxError, readJson } from "../json-syntax.ts";
import { type Document, type FileContext, UnknownFormatError } from "./format.ts";

const LINE_BREAK = /\r\n?|\n/;
/** Console exporters print indented objects one after another. */
const BETWEEN_OBJECTS = /(?<=[\r\n]\})(?:\r\n?|\n)(?=\s*\{)/;

/** Parses text as one JSON value, as several indented ones, or as JSON Lines if its first line is a whole value. */
export function parseDocuments(text: string, { limits, warn }: FileContext): Document[] {
  checkJsonFields(text, limits);
  const [, firstLine, more] = /^\s*([^\r\n]*)\s*(\S?)/.exec(text) as RegExpExecArray;
  const isLines = more !== "" && isJson(firstLine);
  const isPrinted = firstLine.trim() === "{" && BETWEEN_OBJECTS.test(text);
  if (!isLines && !isPrinted) return [{ value: readJson(text) }];

  const pieces = text.trimEnd().split(isLines ? LINE_BREAK : BETWEEN_OBJECTS, mostOf("lines", limits) + 1);
  newTally(limits)("lines", pieces.length);
  const documents: Document[] = [];
  let nextLine = 1;
  for (const [index, content] of pieces.entries()) {
    const line = nextLine;
    nextLine += isLines ? 1 : content.split(LINE_BREAK).length;
    if (content.trim() === "") continue;
    try {
      // Files that were joined keep their byte order marks.
      documents.push({ value: readJson(content.replace(/^\uFEFF/, ""), line), line });
    } catch (error) {
      if (!(index === pieces.length - 1 && error instanceof JsonSyntaxError && error.endsEarly)) throw error;
      warn(`line ${line} is cut off and was left out; the file may still be being written`);
    }
  }
  return documents;
}

/** One value of a file, with its place there. */
export interface Item extends Document {
  path: string;
}

/** The documents, with each list that `holdsSeveral` replaced by its members. */
export function itemsOf(documents: Document[], holdsSeveral: (list: Json[]) => boolean = () => true): Item[] {
  return documents.flatMap(({ value, line }) =>
    Array.isArray(value) && holdsSeveral(value)
      ? value.map((member, index) => ({ value: member, line, path: `[${index}]` }))
      : [{ value, line, path: "" }],
  );
}

/** A fault that `read` finds is told with the item's line and path. */
export function readItem<T>({ value, line, path }: Item, read: (value: Json) => T): T {
  return labelled(lineLabel(line), () => within(path, () => read(value)));
}

export function lineLabel(line: number | undefined): string {
  return line === undefined ? "" : `line ${line}: `;
}

/** Puts `label` before the message of any fault in the input. */
export function labelled<T>(label: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (label === "" || !(error instanceof InputError)) throw error;
    const Kind = [LimitError, UnknownFormatError].find((kind) => error instanceof kind) ?? InputError;
    throw new Kind(label + error.message);
  }
}

function isJson(text: string): boolean {
  try {
    readJson(text);
    return true;
  } catch {
    return false;
  }
}
