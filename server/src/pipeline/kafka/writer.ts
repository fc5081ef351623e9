// The writer role: from topics to the store. An offset is committed only when nothing that it covers can be lost.
import { decodeUnlabelled } from "@headwater/collector";
import type { Batch, Message, Publisher, Received } from "@headwater/collector/kafka";
import { append, InputError, type Limits, oneLine } from "@headwater/model";
import type { StoredRecord } from "@headwater/store";
import type { Logger } from "pino";
import type { Intake } from "../../intake.ts";
import type { Metrics } from "../../metrics.ts";
import { persistently } from "../../persistently.ts";
import { type Pipeline, traceIdsOf } from "../pipeline.ts";
import { FORMATS, HEADERS, labels, projectOf, readRecordLines } from "./messages.ts";

/** A batch that unpacks to more than this is written in parts. */
const PART_BYTES = 16 * 2 ** 20;

interface WriterParts {
  intakeOf(project: string): Intake;
  announce: Pipeline["announce"];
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
  for await (const message of batch.messages) {
    messages.push(boundProject ? { ...message, headers: labels(FORMATS.otlp, boundProject) } : message);
    bytes += message.value.length;
    if (bytes < PART_BYTES) continue;
    await writeMessages(messages, parts);
    [messages, bytes] = [[], 0];
  }
  await writeMessages(messages, parts);
  await batch.commit();
}

async function writeMessages(messages: Received[], parts: WriterParts): Promise<void> {
  const { intakeOf, announce, publisher, metrics, log } = parts;
  const byProject = new Map<string, StoredRecord[][]>();
  const deadLetters: Message[] = [];
  for (const message of messages) {
    try {
      const project = projectOf(message);
      const { records, fault } = recordsOf(message, intakeOf(project), parts.limits);
      append(byProject, project, records);
      if (fault) deadLetters.push(deadLetter(message, `The rest of it was stored, but ${fault}`));
    } catch (error) {
      // Nothing here depends on the store, so whatever fails would fail again.
      deadLetters.push(deadLetter(message, (error as Error).message));
    }
  }
  for (const [project, lists] of byProject) {
    const { store } = intakeOf(project);
    const records = lists.flat();
    await persistently("Writing records", () => store.write(records), parts);
    metrics.written.inc(records.length);
    await persistently("Announcing changed runs", () => announce(store, traceIdsOf(records)), parts);
  }
  await publisher.publish(parts.deadLetterTopic, deadLetters);
  metrics.deadLetters.inc(deadLetters.length);
  // A reason may quote the message, so it stays in the topic.
  for (const { headers } of deadLetters)
    log.warn({ origin: headers[HEADERS.origin] }, "A message became a dead letter.");
}

function recordsOf(message: Received, intake: Intake, limits: Limits): { records: StoredRecord[]; fault?: string } {
  if (message.damage) throw new InputError(message.damage);
  const format = message.headers[HEADERS.format];
  if (format === FORMATS.records) return { records: readRecordLines(message.value) };
  if (format !== FORMATS.otlp)
    throw new InputError(`Its format, ${JSON.stringify(format)}, is unknown. If a newer Headwater wrote it, upgrade.`);
  const { records, fault } = decodeUnlabelled(message.value, limits);
  return { records: intake.prepare(records), fault };
}

function deadLetter({ key, value, headers, topic, partition, offset }: Received, reason: string): Message {
  const kept = [HEADERS.format, HEADERS.project].map((name) => [name, oneLine(headers[name] ?? "", 100)]);
  return {
    key: key.subarray(0, 100),
    value,
    headers: {
      ...Object.fromEntries(kept),
      [HEADERS.reason]: oneLine(reason, 1000),
      [HEADERS.origin]: `${topic}:${partition}:${offset}`,
    },
  };
}
