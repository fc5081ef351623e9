import { gunzipSync } from "node:zlib";
import { ATTR, DEFAULT_LIMITS, InputError, type JsonObject, type Limits, type TraceRecord } from "@headwater/model";
import { type CountMore, newTally } from "../crowding.ts";
import { decodeText } from "../decode-text.ts";
import { gunzipError } from "../gunzip-error.ts";
import { labelled, parseDocuments } from "./documents.ts";
import { type FileContext, type Format, UnknownFormatError } from "./format.ts";
import { atif } from "./formats/atif.ts";
import { chat } from "./formats/chat.ts";
import { geminiTelemetry } from "./formats/gemini-telemetry.ts";
import { jaeger } from "./formats/jaeger.ts";
import { langfuse } from "./formats/langfuse.ts";
import { langsmith, langsmithCopy } from "./formats/langsmith.ts";
import { liteLlm } from "./formats/litellm.ts";
import { mlflow } from "./formats/mlflow.ts";
import { openAiAgents } from "./formats/openai-agents.ts";
import { otlpJson } from "./formats/otlp-json.ts";
import { otlpProtobuf } from "./formats/otlp-protobuf.ts";
import { phoenix } from "./formats/phoenix.ts";
import { spanDump } from "./formats/span-dump.ts";
import { TRANSCRIPTS } from "./formats/transcripts.ts";
import { zipkin } from "./formats/zipkin.ts";

const SPAN_FORMATS = [
  jaeger,
  langfuse,
  langsmith,
  liteLlm,
  mlflow,
  openAiAgents,
  phoenix,
  zipkin,
  geminiTelemetry,
  spanDump,
];
/** The first that matches reads the file, so the loosest shapes come last. */
const FORMATS: Format[] = [otlpJson, atif, ...TRANSCRIPTS, ...SPAN_FORMATS, chat, langsmithCopy];

const WARNINGS_SHOWN = 20;
const ZIP = Buffer.from("PK\x03\x04");
const ZSTD = Buffer.from("28b52ffd", "hex");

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
    const { format, runs } = readRuns(isGzip(file.bytes) ? gunzip(file.bytes, limits) : file.bytes, context);
    const tally = newTally(limits);
    return {
      format: format.name,
      warnings: firstFew([...warnings]).map((warning) => `${file.name}: ${warning}`),
      batches: runs.map((records, index) => ({
        records: withSource(records, file.name, index, tally),
        whole: format.whole,
      })),
    };
  });
}

/** Whether a file that begins with these bytes is worth reading. A few thousand are enough. */
export function startsLikeTraceFile(head: Uint8Array): boolean {
  return isGzip(head) || otlpProtobuf.matches(head) || /^\s*(\[\s*)*\{\s*["}]/.test(decodeText(head).text);
}

function readRuns(bytes: Uint8Array, context: FileContext): { format: Format<never>; runs: TraceRecord[][] } {
  if (otlpProtobuf.matches(bytes)) return { format: otlpProtobuf, runs: otlpProtobuf.read(bytes, context) };
  const documents = parseDocuments(textOf(bytes, context), context);
  // Every format looks at each of these, so they are counted first.
  const tally = newTally(context.limits);
  for (const { value } of documents) tally("records", Array.isArray(value) ? value.length : 1);
  const format = FORMATS.find(({ matches }) => matches(documents));
  if (!format) throw new UnknownFormatError(`it holds no spans or messages in a known form. ${whatIsRead()}`);
  return { format, runs: format.read(documents, context) };
}

function textOf(bytes: Uint8Array, { warn }: FileContext): string {
  // The OpenTelemetry Collector puts a length before each compressed request.
  if ([0, 4].some((at) => ZSTD.equals(bytes.subarray(at, at + 4)))) {
    throw new InputError("it is compressed with zstd; only gzip is unpacked here");
  }
  if (ZIP.equals(bytes.subarray(0, 4))) {
    throw new InputError(
      "it is a zip archive. Unpack it, or if it is an Inspect log, run: inspect log convert FILE --to json --output-dir FOLDER",
    );
  }
  const { text, damaged } = decodeText(bytes);
  if (text.trim() === "") throw new InputError("the file is empty");
  if (!/^\s*[[{]/.test(text)) throw new InputError(`it does not start as JSON does. ${whatIsRead()}`);
  if (damaged) warn("some bytes are not UTF-8 and were replaced by \uFFFD; save the file as UTF-8 to keep them");
  return text;
}

function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function gunzip(bytes: Uint8Array, limits: Limits): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: limits.requestBytes });
  } catch (error) {
    throw gunzipError(error, "the file", limits);
  }
}

export function whatIsRead(): string {
  const descriptions = FORMATS.map(({ description }) => description);
  return `Headwater reads ${descriptions.join("; ")}; and ${otlpProtobuf.description}.`;
}

function firstFew(warnings: string[]): string[] {
  const hidden = warnings.length - WARNINGS_SHOWN;
  return hidden > 1 ? [...warnings.slice(0, WARNINGS_SHOWN), `and ${hidden} more warnings`] : warnings;
}

/** A record that already names a file keeps it: it was read from that one first, and is only passing through. */
function withSource(records: TraceRecord[], file: string, index: number, tally: CountMore): TraceRecord[] {
  const sourced = new Map<JsonObject, JsonObject>();
  for (const record of records) {
    const { resource } = record;
    if (ATTR.sourceFile in resource) continue;
    // Each run gets its own copy of a resource that many may have shared.
    if (!sourced.has(resource)) tally("fields", Object.keys(resource).length);
    record.resource = sourced.get(resource) ?? { ...resource, [ATTR.sourceFile]: file, [ATTR.sourceIndex]: index };
    sourced.set(resource, record.resource);
  }
  return records;
}
