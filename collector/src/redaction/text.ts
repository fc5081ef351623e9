// Redacts one string, which may be JSON that holds more JSON.
import type { KeyObject } from "node:crypto";
import { WITHHELD } from "@headwater/model";
import { AUTH_SCHEME } from "./assignments.ts";
import { type JsonNode, jsonNodes } from "./json-nodes.ts";
import { plainText } from "./plain-text.ts";
import { isReasoning, REASONING_HINT, SHAPE_FIELDS } from "./reasoning.ts";
import type { Find } from "./rule.ts";
import { anyValue, type ValueTest } from "./secret-names.ts";
import { type RedactionOptions, rulesOf } from "./settings.ts";

/** JSON may escape any character. Where it has escaped a plain one, no hint can be trusted. */
const ODD_ESCAPE = String.raw`\\(?:/|u00[2-7])`;
/** JSON that is encoded more often than this is read as plain text. */
const MAX_ENCODINGS = 12;

/** What the names around a value say of it. */
export interface Standing {
  isSecret?: ValueTest;
  isReasoning?: boolean;
}

export interface TextRedactor {
  redact(text: string, standing?: Standing): string;
  conceal(value: string): string;
  testFor(name: string): ValueTest | undefined;
}

export function textRedactor(
  key: KeyObject,
  { rules: documents = [], storeReasoning }: RedactionOptions,
): TextRedactor {
  const { rules, names } = rulesOf(documents);
  const plain = plainText(key, rules);
  const testFor = (name: string): ValueTest | undefined => names?.testFor(name);
  const hints = [...rules.flatMap(({ hint }) => hint ?? []), ...(storeReasoning ? [] : [REASONING_HINT]), ODD_ESCAPE];
  const reasonToLook = new RegExp(hints.join("|"), "i");
  // A user's pattern has no hint, and may match only once JSON's escapes are undone.
  const unhinted = rules.filter(({ hint }) => hint === undefined);

  function redact(text: string, standing: Standing = {}, encodings = 0): string {
    const { isSecret, isReasoning } = standing;
    const hasReason = isSecret || isReasoning || reasonToLook.test(text);
    if (!hasReason && unhinted.length === 0) return text;
    const nodes = encodings < MAX_ENCODINGS ? jsonNodes(text) : undefined;
    // A password may start with a bracket or a quote.
    if (nodes && (!(isSecret || isReasoning) || isWholeJson(text))) return redactJson(text, nodes, standing, encodings);
    if (isReasoning) return text && WITHHELD;
    if (!hasReason && unhinted.every(({ find }) => findsNothing(find(text)))) return text;
    if (!isSecret) return plain.redact(text);
    const [scheme = ""] = AUTH_SCHEME.exec(text) ?? [];
    const value = text.slice(scheme.length);
    return isSecret(value) ? scheme + plain.conceal(value) : plain.redact(text);
  }

  function redactJson(text: string, nodes: JsonNode[], outer: Standing, encodings: number): string {
    const standings = new Map<JsonNode | undefined, Standing>([[undefined, outer]]);
    let [result, copied] = ["", 0];
    for (const node of nodes) {
      const standing = node.kind === "key" ? {} : standingOf(node, standings.get(node.parent) ?? {});
      if (node.kind === "container") standings.set(node, standing);
      if (node.kind === "container" || (node.kind === "scalar" && !/\d/.test(node.text))) continue;
      const kept = redact(
        node.text,
        node.kind === "scalar" ? { isSecret: standing.isSecret } : standing,
        encodings + 1,
      );
      if (kept === node.text) continue;
      result += text.slice(copied, node.start) + JSON.stringify(kept).slice(0, node.isCut ? -1 : undefined);
      copied = node.end;
    }
    return copied === 0 ? text : result + text.slice(copied);
  }

  function standingOf({ key, parent }: JsonNode, outer: Standing): Standing {
    if (key === undefined) return outer;
    const beside = (field: string): string | undefined => parent?.members?.get(field)?.text;
    // Lists of variables and headers are often `{ name, value }`.
    const asValue = key === "value" ? (testFor(beside("name") ?? beside("key") ?? "") ?? outer.isSecret) : undefined;
    return {
      // Under a default name an object is mostly a schema, so its members are judged by their own names.
      isSecret: outer.isSecret === anyValue ? anyValue : (testFor(key) ?? asValue),
      isReasoning: outer.isReasoning
        ? !SHAPE_FIELDS.has(key)
        : !storeReasoning && isReasoning(key, beside, parent?.key),
    };
  }

  return { redact: (text, standing) => redact(text, standing), conceal: plain.conceal, testFor };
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
