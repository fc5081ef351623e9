import { gunzipSync } from "node:zlib";
import { ATTR, DEFAULT_LIMITS, InputError, type JsonObject, type Limits, type TraceRecord } from "@headwater/model";
import { decodeText } from "../decode-text.ts";
import { gunzipError } from "../gunzip-error.ts";
import { labelled, parseDocuments } from "./documents.ts";
import type { FileContext, Format } from "./format.ts";
import { atif } from "./formats/atif.ts";
import { chat } from "./formats/chat.ts";
import { claudeCode } from "./formats/claude-code.ts";
import { codex } from "./formats/codex.ts";
import { otlpJson } from "./formats/otlp-json.ts";

/** The first that matches reads the file, so the loosest shapes come last. */
const FORMATS: Format[] = [otlpJson, atif, claudeCode, codex, chat];

const WARNINGS_SHOWN = 20;

interface TraceFile {
  format: string;
  warnings: string[];
  /** One for each run. It is `whole` unless other files may hold more of that run. */
  batches: { records: TraceRecord[]; whole: boolean }[];
}

/** Reads a file of any known format, which it tells by content. Errors and warnings start with the file's name. */
export function readTraceFile(file: { name: string; bytes: Uint8Array }, limits: Limits = DEFAULT_LIMITS): TraceFile {
  const warnings = new Set<string>();
  const context: FileContext = { limits, warn: (message) => warnings.add(message) };
  return labelled(`${file.name}: `, () => {
    const documents = parseDocuments(textOf(file.bytes, context), context);
    const format = FORMATS.find(({ matches }) => matches(documents));
    if (!format) throw unknownFormat();
    const runs = format.read(documents, context);
    return {
      format: format.name,
      warnings: firstFew([...warnings]).map((warning) => `${file.name}: ${warning}`),
      batches: runs.map((records, index) => ({ records: withSource(records, file.name, index), whole: format.whole })),
    };
  });
}

function textOf(bytes: Uint8Array, { limits, warn }: FileContext): string {
  const { text, damaged } = decodeText(bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzip(bytes, limits) : bytes);
  if (text.trim() === "") throw new InputError("the file is empty");
  if (!/^\s*[[{]/.test(text)) throw unknownFormat("it does not start as JSON does");
  if (damaged) warn("some bytes are not UTF-8 and were replaced by \uFFFD; save the file as UTF-8 to keep them");
  return text;
}

function gunzip(bytes: Uint8Array, limits: Limits): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: limits.requestBytes });
  } catch (error) {
    throw gunzipError(error, "the file", limits);
  }
}

function unknownFormat(reason = "it holds no spans or messages in a known form"): InputError {
  return new InputError(`${reason}. Headwater reads ${FORMATS.map(({ description }) => description).join("; and ")}.`);
}

function firstFew(warnings: string[]): string[] {
  const hidden = warnings.length - WARNINGS_SHOWN;
  return hidden > 1 ? [...warnings.slice(0, WARNINGS_SHOWN), `and ${hidden} more warnings`] : warnings;
}

/** A record that already names a file keeps it: it was read from that one first, and is only passing through. */
function withSource(records: TraceRecord[], file: string, index: number): TraceRecord[] {
  const sourced = new Map<JsonObject, JsonObject>();
  for (const record of records) {
    const { resource } = record;
    if (ATTR.sourceFile in resource) continue;
    record.resource = sourced.get(resource) ?? { ...resource, [ATTR.sourceFile]: file, [ATTR.sourceIndex]: index };
    sourced.set(resource, record.resource);
  }
  return records;
}
