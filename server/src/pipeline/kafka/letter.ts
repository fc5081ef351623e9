// How a message becomes a dead letter, and what a writer makes of one that is replayed.
import { createCipheriv, createDecipheriv, type KeyObject, randomBytes } from "node:crypto";
import { batchOf, type Message, messagesIn, type Received } from "@headwater/collector/kafka";
import { DEFAULT_PROJECT, InputError, type Limits, oneLine } from "@headwater/model";
import type { Intake } from "../../intake.ts";
import { FORMATS, HEADERS, labels, projectOf } from "./messages.ts";

interface LetterParts {
  intakeOf(project: string): Intake;
  limits: Limits;
}

/** What cannot be decoded cannot be redacted, so these are encrypted instead. */
const UNREDACTED = [FORMATS.otlp, FORMATS.otlpBatch, FORMATS.batch];
const CIPHER = "aes-256-gcm";
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

export const originOf = ({ topic, partition, offset }: Received): string => `${topic}:${partition}:${offset}`;

/** `boundProject` is given for a topic that others write OTLP to. What its messages' headers say counts for nothing. */
export function labelled(message: Received, boundProject?: string): Received {
  const { isBatch } = message;
  if (boundProject) return { ...message, headers: labels(isBatch ? FORMATS.otlpBatch : FORMATS.otlp, boundProject) };
  return isBatch ? { ...message, headers: { [HEADERS.format]: FORMATS.batch } } : message;
}

export function deadLetter(message: Received, reason: string, parts: LetterParts): Message {
  const [format, project] = [HEADERS.format, HEADERS.project].map((name) => oneLine(message.headers[name] ?? "", 100));
  const isPlain = !UNREDACTED.includes(format);
  return {
    key: Buffer.from(originOf(message)),
    value: isPlain ? message.value : encrypt(format, message.value, keyOf(parts)),
    headers: {
      ...labels(isPlain ? format : FORMATS.encrypted, project),
      [HEADERS.reason]: oneLine(isPlain ? reason : withoutQuotes(reason), 1000),
      [HEADERS.origin]: originOf(message),
    },
  };
}

/** The messages within one that is encrypted, or is a batch. If it will not open, it comes back with its damage. */
export function opened(message: Received, parts: LetterParts): Received[] {
  if (message.damage) return [message];
  const { value, headers } = message;
  const format = headers[HEADERS.format];
  try {
    if (format === FORMATS.encrypted) {
      const plain = decrypt(value, keyOf(parts));
      return opened({ ...message, value: plain.value, headers: { ...headers, [HEADERS.format]: plain.format } }, parts);
    }
    if (format !== FORMATS.batch && format !== FORMATS.otlpBatch) return [message];
    const boundProject = format === FORMATS.otlpBatch ? projectOf(message) : undefined;
    const { topic, partition, offset } = message;
    return messagesIn(batchOf(value), parts.limits).flatMap((inner) =>
      opened(labelled({ ...inner, topic, partition, offset }, boundProject), parts),
    );
  } catch (error) {
    return [{ ...message, damage: (error as Error).message }];
  }
}

/** A reason may quote a part of a secret, which is too little for redaction to know it by. */
const withoutQuotes = (reason: string): string => reason.replace(/"(?:[^"\\]|\\.)*"?/g, '"…"');

/** One key for all projects, since a batch may hold several. */
const keyOf = ({ intakeOf }: LetterParts): KeyObject => intakeOf(DEFAULT_PROJECT).store.key("dead-letters");

function encrypt(format: string, value: Buffer, key: KeyObject): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  return Buffer.concat([
    nonce,
    cipher.update(`${format}\n`),
    cipher.update(value),
    cipher.final(),
    cipher.getAuthTag(),
  ]);
}

function decrypt(sealed: Buffer, key: KeyObject): { format: string; value: Buffer } {
  try {
    const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    const plain = Buffer.concat([decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    const cut = plain.indexOf("\n");
    return { format: plain.toString("utf8", 0, cut), value: plain.subarray(cut + 1) };
  } catch {
    throw new InputError("It is damaged, or was encrypted under another HEADWATER_SECRET.");
  }
}
