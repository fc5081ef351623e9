// The writer role: from topics to the store. An offset is committed only when nothing that it covers can be lost.
import { decodeUnlabelled } from "@headwater/collector";
import type { Batch, Message, Publisher, Received } from "@headwater/collector/kafka";
import { append, InputError, type Limits } from "@headwater/model";
import { type Store, type StoredRecord, TooLargeError } from "@headwater/store";
import type { Logger } from "pino";
import { openTracesOf } from "../../analysis/open-traces.ts";
import type { Intake } from "../../intake.ts";
import type { Metrics } from "../../metrics.ts";
import { persistently } from "../../persistently.ts";
import { traceIdsOf } from "../pipeline.ts";
import { deadLetter, labelled, opened } from "./letter.ts";
import { FORMATS, HEADERS, projectOf, readRecordLines } from "./messages.ts";

/** A batch that unpacks to more than this is written in parts. */
const PART_BYTES = 16 * 2 ** 20;
const MESSAGE_COST_BYTES = 512;

interface Decoded {
  message: Received;
  records: StoredRecord[];
}

interface WriterParts {
  intakeOf(project: string): Intake;
  announce(store: Store, traceIds: string[], open: Set<string>): Promise<void>;
  publisher: Publisher;
  deadLetterTopic: string;
  limits: Limits;
  metrics: Metrics;
  log: Logger;
  signal: AbortSignal;
}

/** `boundProject` is given for a topic that others write OTLP to. What its messages' headers say counts for nothing. */
export async function writeBatch(batch: Batch, parts: WriterParts, boundProject?: string): Promise<void> {
  let messages: Received[] = [];
  let bytes = 0;
  for await (const received of batch.messages) {
    for (const message of opened(labelled(received, boundProject), parts)) {
      messages.push(message);
      bytes += message.value.length + MESSAGE_COST_BYTES;
      if (bytes < PART_BYTES) continue;
      await writeMessages(messages, parts);
      [messages, bytes] = [[], 0];
    }
  }
  await writeMessages(messages, parts);
  await batch.commit();
}

async function writeMessages(messages: Received[], parts: WriterParts): Promise<void> {
  const { intakeOf, announce } = parts;
  const byProject = new Map<string, Decoded[]>();
  const deadLetters: Message[] = [];
  for (const message of messages) {
    try {
      if (message.damage) throw new InputError(message.damage);
      const project = projectOf(message);
      const { records, fault } = recordsOf(message, intakeOf(project), parts.limits);
      append(byProject, project, { message, records });
      if (fault) deadLetters.push(deadLetter(message, `The rest of it was stored, but ${fault}`, parts));
    } catch (error) {
      // Nothing here depends on the store, so whatever fails would fail again.
      deadLetters.push(deadLetter(message, (error as Error).message, parts));
    }
  }
  for (const [project, decoded] of byProject) {
    const { store } = intakeOf(project);
    const records = decoded.flatMap((one) => one.records);
    deadLetters.push(...(await write(store, decoded, parts)));
    await persistently(
      "Announcing changed runs",
      () => announce(store, traceIdsOf(records), openTracesOf(records)),
      parts,
    );
  }
  await sendDeadLetters(deadLetters, parts);
}

/** Gives a dead letter for each message with a record that a proxy will not let through. */
async function write(store: Store, decoded: Decoded[], parts: WriterParts): Promise<Message[]> {
  const records = decoded.flatMap((one) => one.records);
  try {
    await persistently("Writing records", () => store.write(records), parts);
    parts.metrics.written.inc(records.length);
    return [];
  } catch (error) {
    if (!(error instanceof TooLargeError)) throw error;
    if (decoded.length === 1) return [deadLetter(decoded[0].message, error.message, parts)];
    const second = decoded.length >> 1;
    const letters = await write(store, decoded.slice(0, second), parts);
    return [...letters, ...(await write(store, decoded.slice(second), parts))];
  }
}

/** For messages that could not even be read. */
export function setAside(damaged: Received[], parts: WriterParts): Promise<void> {
  const letters = damaged.map((message) => deadLetter(labelled(message), `${message.damage}`, parts));
  return sendDeadLetters(letters, parts);
}

async function sendDeadLetters(letters: Message[], parts: WriterParts): Promise<void> {
  await parts.publisher.publish(parts.deadLetterTopic, letters);
  parts.metrics.deadLetters.inc(letters.length);
  for (const { headers } of letters)
    parts.log.warn({ origin: headers[HEADERS.origin] }, "A message became a dead letter.");
}

function recordsOf(message: Received, intake: Intake, limits: Limits): { records: StoredRecord[]; fault?: string } {
  const format = message.headers[HEADERS.format];
  if (format === FORMATS.records || format === FORMATS.firstRecords) return { records: readRecordLines(message.value) };
  if (format !== FORMATS.otlp)
    throw new InputError(`Its format, ${JSON.stringify(format)}, is unknown. If a newer Headwater wrote it, upgrade.`);
  const { records, fault } = decodeUnlabelled(message.value, limits);
  return { records: intake.prepare(records), fault };
}
