// Redacts one string, which may be JSON that holds more JSON.
import type { KeyObject } from "node:crypto";
import { WITHHELD } from "@headwater/model";
import { anyHint } from "./any-hint.ts";
import { HOLDER_HINT, testOfMember } from "./holders.ts";
import { type JsonNode, jsonNodes, withChanges } from "./json-nodes.ts";
import { plainText } from "./plain-text.ts";
import { isReasoning, REASONING_HINT, SHAPE_FIELDS, withoutReasoning } from "./reasoning.ts";
import type { Concealed } from "./repeats.ts";
import { type Find, ODD_ESCAPE } from "./rule.ts";
import { anyValue, type ValueTest } from "./secret-names.ts";
import { isReply, PRINTS_SECRET, repliesIn } from "./secret-tools.ts";
import { type RedactionOptions, rulesOf } from "./settings.ts";
import { testOfItem } from "./tables.ts";
import { AUTH_SCHEME } from "./values.ts";

/** JSON that is encoded more often than this is read as plain text. */
const MAX_ENCODINGS = 12;

/** What the names around a value say of it. */
export interface Surroundings {
  isSecret?: ValueTest;
  isReasoning?: boolean;
}

export interface TextRedactor {
  redact(text: string, surroundings?: Surroundings): string;
  conceal(value: string): string;
  tokensOf(value: string): string[];
  testFor(name: string): ValueTest | undefined;
  /** Whether the default names and places are on. */
  knowsPlaces: boolean;
}

export function textRedactor(
  key: KeyObject,
  { rules: documents = [], storeReasoning }: RedactionOptions,
  concealed: Concealed,
): TextRedactor {
  const { rules, names, knowsPlaces } = rulesOf(documents);
  const plain = plainText(key, rules, concealed);
  const testFor = (name: string): ValueTest | undefined => names?.testFor(name);
  const hints = [
    ...new Set(rules.flatMap(({ hint }) => hint ?? [])),
    HOLDER_HINT,
    PRINTS_SECRET,
    ...(storeReasoning ? [] : [REASONING_HINT]),
    ODD_ESCAPE,
  ];
  const reasonToLook = anyHint(hints);
  // A user's pattern has no hint, and may match only once JSON's escapes are undone.
  const unhinted = rules.filter(({ hint }) => hint === undefined);

  function redact(text: string, surroundings: Surroundings = {}, encodings = 0): string {
    const { isSecret, isReasoning } = surroundings;
    const hasReason = isSecret || isReasoning || reasonToLook(text);
    if (!hasReason && unhinted.length === 0) return text;
    const nodes = encodings < MAX_ENCODINGS ? jsonNodes(text) : undefined;
    // A password may start with a bracket or a quote.
    if (nodes && (!(isSecret || isReasoning) || isWholeJson(text)))
      return redactJson(text, nodes, surroundings, encodings);
    if (isReasoning) return text && WITHHELD;
    if (!hasReason && unhinted.every(({ find }) => findsNothing(find(text)))) return text;
    if (!isSecret) return redactPlain(text);
    const [scheme = ""] = AUTH_SCHEME.exec(text) ?? [];
    // A command ends its output with a line break.
    const value = (isSecret === isReply ? text.trimEnd() : text).slice(scheme.length);
    const rest = text.slice(scheme.length + value.length);
    return isSecret(value) ? scheme + plain.conceal(value) + rest : redactPlain(text);
  }

  const redactPlain = (text: string): string => plain.redact(storeReasoning ? text : withoutReasoning(text));

  function redactJson(text: string, nodes: JsonNode[], outer: Surroundings, encodings: number): string {
    const around = new Map<JsonNode | undefined, Surroundings>([[undefined, outer]]);
    const replies = knowsPlaces ? repliesIn(nodes) : undefined;
    const surroundingsAt = (node: JsonNode): Surroundings => {
      const surroundings = surroundingsOf(node, around.get(node.parent) ?? {});
      return replies?.has(node) ? { ...surroundings, isSecret: surroundings.isSecret ?? isReply } : surroundings;
    };
    for (const node of nodes) if (node.kind === "container") around.set(node, surroundingsAt(node));
    const inCommands = redactCommands(nodes);
    return withChanges(text, nodes, (node) => {
      const surroundings = node.kind === "key" ? {} : surroundingsAt(node);
      const own = node.kind === "scalar" ? { isSecret: surroundings.isSecret } : surroundings;
      return redact(inCommands.get(node) ?? node.text, own, encodings + 1);
    });
  }

  /** A list of arguments is read as the line that it stands for. */
  function redactCommands(nodes: JsonNode[]): Map<JsonNode, string> {
    const lists = new Map<JsonNode, JsonNode[]>();
    for (const node of nodes) {
      if (node.kind !== "string" || !node.parent || node.parent.members || /\s|^$/.test(node.text)) continue;
      if (!lists.has(node.parent)) lists.set(node.parent, []);
      lists.get(node.parent)?.push(node);
    }
    const changes = new Map<JsonNode, string>();
    for (const words of lists.values()) {
      if (!words.some(({ text }) => text.startsWith("-"))) continue;
      const kept = plain.redact(words.map(({ text }) => text).join(" ")).split(" ");
      if (kept.length === words.length) for (const [at, word] of words.entries()) changes.set(word, kept[at]);
    }
    return changes;
  }

  function surroundingsOf(node: JsonNode, outer: Surroundings): Surroundings {
    const { key, parent } = node;
    if (key === undefined) {
      const isSecret = names && knowsPlaces && !outer.isSecret && testOfItem(node, names);
      return isSecret ? { ...outer, isSecret } : outer;
    }
    const beside = (field: string): string | undefined => parent?.members?.get(field)?.text;
    const byName = (): ValueTest | undefined =>
      testFor(key === "value" ? (beside("name") ?? beside("key") ?? key) : key) ?? testFor(key);
    return {
      isSecret:
        outer.isSecret === anyValue
          ? anyValue
          : names && knowsPlaces
            ? testOfMember(node, outer.isSecret, names)
            : byName(),
      isReasoning: outer.isReasoning
        ? !SHAPE_FIELDS.has(key)
        : !storeReasoning && isReasoning(key, beside, parent?.key),
    };
  }

  return {
    redact: (text, surroundings) => redact(text, surroundings),
    conceal: plain.conceal,
    tokensOf: plain.tokensOf,
    knowsPlaces,
    testFor,
  };
}

function findsNothing([first]: Iterable<Find>): boolean {
  return first === undefined;
}

function isWholeJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
