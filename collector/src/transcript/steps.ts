// Pieces that the readers of agents' own files share.
import { type Json, oneLine } from "@headwater/model";
import type { FileContext } from "../files/format.ts";
import { readMessage } from "./chat-message.ts";
import type { Part, Reply, Step, Usage } from "./transcript.ts";

export type Place = { message: number; time?: bigint; id?: string };

/** One reply, from a provider's message or from the items of its response. */
export function replyOf(items: Json[], place: Place, context: FileContext): Reply {
  const steps = items.flatMap((item) => readMessage(item, place.message, context));
  return { kind: "reply", ...place, parts: steps.flatMap((step) => (step.kind === "reply" ? step.parts : [])) };
}

export function wordsOf(reasoning: string, text: string): Part[] {
  const parts = [
    { type: "reasoning", content: reasoning },
    { type: "text", content: text },
  ] as const;
  return parts.filter(({ content }) => content !== "");
}

/** Words for the person that are no model call's: the harness's own, or those that it took from a tool call. */
export function announcement(text: string, place: Place): Step[] {
  const id = place.id && `${place.id} said`;
  return text === "" ? [] : [{ kind: "reply", ...place, id, scripted: true, parts: wordsOf("", text) }];
}

export function failedCall(error: string, place: Place, model?: string): Reply {
  return { kind: "reply", ...place, model, error: oneLine(error, 300), parts: [] };
}

const SUMMED = ["input", "output", "cacheRead", "cacheWrite", "costUsd"] as const;

export function totalOf(usages: Usage[]): Usage {
  const total: Usage = {};
  for (const usage of usages) {
    for (const key of SUMMED) if (usage[key] !== undefined) total[key] = (total[key] ?? 0) + usage[key];
  }
  return total;
}
