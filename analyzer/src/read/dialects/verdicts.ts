// Guardrails and evaluators, in each dialect that has them.
import { isObject, type Json, type JsonObject } from "@headwater/model";
import { nameWords } from "../payloads.ts";
import type { Dialect } from "./dialect.ts";
import { text, words } from "./fields.ts";
import { statedKindOf } from "./retrieval.ts";

const GOOD = /^(?:(?:is|validation) )?(?:pass|passed|passing|valid|safe|allow|allowed|ok|correct|faithful|factual)$/;
const BAD =
  /^(?:is |tripwire |guardrail )?(?:fail|failed|invalid|unsafe|block|blocked|deny|denied|flagged|triggered|intervened|incorrect|unfaithful|hallucinated)$/;
const VERDICT_KEYS = ["verdict", "label", "result", "status", "action", "decision", "outcome", "value"];
const REASON_KEYS = ["reason", "explanation", "feedback", "comment", "message", "error"];

/** It comes after the dialects that read a span's output. */
export const verdicts: Dialect = ({ attributes, status }, { kind, output }) => {
  const stated = kind ? undefined : statedKindOf(attributes);
  if (stated !== "guardrail" && stated !== "evaluator") return undefined;
  const purpose = stated === "guardrail" ? "guards" : "evaluates";
  const passed = passes(output) ?? passes(ownFields(attributes));
  if (passed === undefined && status.code === "error") return { kind: "validation", purpose };
  const reason = isObject(output) ? REASON_KEYS.map((key) => words(output[key])).find(Boolean) : undefined;
  const verdict = passed === undefined ? "inconclusive" : passed ? "pass" : "fail";
  const error = passed === false ? [purpose === "guards" && "Blocked", reason].filter(Boolean).join(": ") : "";
  return { kind: "validation", purpose, details: { validation: { verdict } }, error: error || undefined };
};

/** A bare score or flag is no verdict: nothing says which way is good. */
function passes(result: Json | undefined): boolean | undefined {
  if (!isObject(result)) return senseOf(text(result));
  const senses = Object.entries(result).map(([key, value]) => {
    if (typeof value !== "boolean") return VERDICT_KEYS.includes(key) ? senseOf(text(value)) : undefined;
    const sense = senseOf(key);
    return sense === undefined ? undefined : sense === value;
  });
  return senses.includes(false) ? false : senses.find(Boolean);
}

function senseOf(word = ""): boolean | undefined {
  const plain = word.length > 40 ? "" : nameWords(word).join(" ");
  return GOOD.test(plain) || (BAD.test(plain) ? false : undefined);
}

/** `gen_ai.guardrail.status` and the like, by their last part. */
function ownFields(attributes: JsonObject): JsonObject {
  const own = Object.entries(attributes).filter(([key]) => key.includes("guardrail."));
  return Object.fromEntries(own.map(([key, value]) => [key.slice(key.lastIndexOf(".") + 1), value]));
}
