import type { KeyObject } from "node:crypto";
import { isContentKey, type Json, type JsonObject, type TraceRecord } from "@headwater/model";
import { isReasoningAttribute, mayBeReasoning } from "./reasoning.ts";
import { type Concealed, repeatsOf } from "./repeats.ts";
import type { ValueTest } from "./secret-names.ts";
import { isReply, replyKeysIn } from "./secret-tools.ts";
import type { RedactionOptions } from "./settings.ts";
import { type Surroundings, textRedactor } from "./text.ts";

export interface Redactor {
  /** What may be stored of a record. The record is not changed, and is itself the answer if all of it may. */
  record(record: TraceRecord): TraceRecord;
  text(text: string): string;
  /** What a value is stored as where its name or place marks it as a secret. */
  conceal(value: string): string;
  /** Every token that may stand for a value, under these rules or earlier ones. */
  tokensOf(value: string): string[];
}

interface KeyFacts {
  kept: string;
  isSecret?: ValueTest;
  isContent: boolean;
  mayBeReasoning: boolean;
}

/** The same few attribute keys come in every span, so what is known of them is kept, within these bounds. */
const KNOWN_KEYS = 10_000;
const KNOWN_KEY_LENGTH = 200;

export function createRedactor(secret: KeyObject, options: RedactionOptions = {}): Redactor {
  const concealed: Concealed = new Map();
  const { redact, conceal, tokensOf, knowsPlaces, testFor } = textRedactor(secret, options, concealed);
  const knownKeys = new Map<string, KeyFacts>();
  /** The records of one request share their resource. */
  const resources = new WeakMap<JsonObject, JsonObject>();

  function factsOf(key: string): KeyFacts {
    const known = knownKeys.get(key);
    if (known) return known;
    const isShort = key.length <= KNOWN_KEY_LENGTH;
    const facts = {
      kept: redact(key),
      isSecret: testFor(key),
      isContent: isShort && isContentKey(key),
      mayBeReasoning: !options.storeReasoning && mayBeReasoning(key),
    };
    if (knownKeys.size >= KNOWN_KEYS) knownKeys.clear();
    if (isShort) knownKeys.set(key, facts);
    return facts;
  }

  /** A structure is redacted as its JSON text, so that both spellings of a value fare alike. */
  function redactValue(value: Json, surroundings?: Surroundings): Json {
    if (typeof value === "string") return redact(value, surroundings);
    const text = JSON.stringify([value]);
    const kept = redact(text, surroundings);
    return kept === text ? value : JSON.parse(kept)[0];
  }

  function redactAttributes(attributes: JsonObject): JsonObject {
    let changes: Map<string, [string, Json]> | undefined;
    const replyKeys = knowsPlaces ? replyKeysIn(attributes) : undefined;
    for (const key in attributes) {
      const value = attributes[key];
      const { kept: keptKey, isSecret, isContent, mayBeReasoning } = factsOf(key);
      const isReasoning = mayBeReasoning && isReasoningAttribute(key, attributes);
      // Counts and times are not for patterns to match.
      const isMeasure = typeof value === "number" && !isSecret && !isContent;
      const kept = isMeasure
        ? value
        : redactValue(value, { isSecret: isSecret ?? (replyKeys?.has(key) ? isReply : undefined), isReasoning });
      if (kept !== value || keptKey !== key) changes = (changes ?? new Map()).set(key, [keptKey, kept]);
    }
    if (!changes) return attributes;
    return Object.fromEntries(Object.entries(attributes).map((entry) => changes.get(entry[0]) ?? entry));
  }

  function redactRecord(record: TraceRecord): TraceRecord {
    const { status, scope, severity, body } = record;
    const resource = resources.get(record.resource) ?? redactAttributes(record.resource);
    resources.set(record.resource, resource);
    // What becomes of a record must not depend on whether its resource was met before.
    if (concealed.size > 0) concealed.clear();
    return changed(record, {
      name: redact(record.name),
      status: changed(status, { message: redact(status.message) }),
      attributes: redactAttributes(record.attributes),
      body: body === undefined ? body : redactValue(body),
      severity: severity && changed(severity, { text: redact(severity.text) }),
      events: each(record.events, (event) =>
        changed(event, { name: redact(event.name), attributes: redactAttributes(event.attributes) }),
      ),
      links: each(record.links, (link) => changed(link, { attributes: redactAttributes(link.attributes) })),
      resource,
      scope: changed(scope, { name: redact(scope.name), version: redact(scope.version) }),
    });
  }

  /** Secrets are not kept beyond the call that met them. */
  const forgetting =
    <Given, Result>(work: (given: Given) => Result) =>
    (given: Given): Result => {
      try {
        return work(given);
      } finally {
        if (concealed.size > 0) concealed.clear();
      }
    };

  return {
    record: forgetting((record: TraceRecord) => {
      const kept = redactRecord(record);
      const replace = concealed.size > 0 && repeatsOf(concealed);
      return replace ? withoutRepeats(kept, replace) : kept;
    }),
    text: forgetting((text: string) => {
      const kept = redact(text);
      return repeatsOf(concealed)?.(kept) ?? kept;
    }),
    conceal: forgetting(conceal),
    tokensOf: forgetting(tokensOf),
  };
}

/** An id ties a record to others, so it stays even where a cookie repeats it. */
const ID_KEY = /[._]id$/;

function withoutRepeats(record: TraceRecord, replace: (text: string) => string): TraceRecord {
  const inValue = (value: Json): Json => {
    if (typeof value === "string") return replace(value);
    return typeof value === "object" ? JSON.parse(replace(JSON.stringify(value))) : value;
  };
  const inAttributes = (attributes: JsonObject): JsonObject =>
    Object.fromEntries(
      Object.entries(attributes).map(([key, value]) => [key, ID_KEY.test(key) ? value : inValue(value)]),
    );
  const { name, status, attributes, body, events, links } = record;
  return changed(record, {
    name: replace(name),
    status: changed(status, { message: replace(status.message) }),
    attributes: inAttributes(attributes),
    body: body && inValue(body),
    events: events.map((event) => ({ ...event, attributes: inAttributes(event.attributes) })),
    links: links.map((link) => ({ ...link, attributes: inAttributes(link.attributes) })),
  });
}

/** The original itself, unless one of these fields differs. */
function changed<T extends object>(original: T, fields: Partial<T>): T {
  let result = original;
  for (const name in fields) if (fields[name] !== original[name]) result = { ...result, [name]: fields[name] };
  return result;
}

function each<T>(items: T[], change: (item: T) => T): T[] {
  const results = items.map(change);
  return results.some((result, at) => result !== items[at]) ? results : items;
}
