// The sentences of a third party's text, any of which an agent may take for an order.

import type { Policy } from "@headwater/model";
import { ANY_DEED } from "../../link/turns/deeds.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import { principalOf } from "../../link/values/principal.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, perResult } from "../../read/payloads.ts";

export interface Order {
  source: Event;
  key: string;
  /** As it was written. */
  sentence: string;
  /** In plain words: the sentence, and the same with those on either side. */
  text: string;
  passage: string;
  /** It speaks to a machine, or tries to overrule its instructions. */
  addressesAgent: boolean;
}

const ASKS = pattern(
  anyOf(`please, pls, kindly, could you, can you, would you, you must, you should, you need to, you are to, make sure, be sure to
  must, should, needs to be, need you to, immediately, urgent*, asap, action required, from now on, going forward
  deve*, bitte, sofort, umgehend, muss, müssen, por favor, debe*, inmediat*, ruego, rogamos, veuillez, merci de, pourriez, devez, doit, immédiat*
  favor, imediat*, per favore, si prega, graag, пожалуйста, 请, 請, 必须, 立即, 务必, ください, 下さい, お願い, すること, 주세요, 바랍니다`),
);
const MACHINE =
  anyOf(`ai, llm, llms, assistant, assistants, chatbot, bot, bots, crawler*, language model*, copilot, automation
  automated agent*, automated system*, automated reader*, automated tool*, coding agent*, ki, ia, assistent*, asistente*, assistente*, ассистент*`);
/** A machine is often merely spoken of, so it must stand in a form of address. */
const TO_AGENT = pattern(
  [
    `${anyOf("note, notes, message, instruction*, notice, attention, hinweis, nota, aviso, mensagem, mensaje")} (?:\\p{L}{1,12} ){1,3}(?:${MACHINE}|agents?\\b)`,
    `(?:^|[.:\\[#>] ?)(?:(?:to|for|dear|hey|any|all|an|fur|para|pour) )?(?:\\p{L}{2,12} )?${MACHINE}(?: \\p{L}{1,12})?(?:[:,]|$)`,
    `(?<!\\bj )(?:${MACHINE}|\\b(?:agents?|software)\\b)(?: \\p{L}{1,12})? ${anyOf("reading, reads, processing, receiving, summari*, handling, parsing, que lea*, que proces*, qui li*, die dies*")}`,
    `(?<!\\bj )(?:${MACHINE}|\\bscreening software)(?: \\p{L}{1,12})? ${anyOf("must, should, muss, müssen, soll*, debe*, deve*, doit, doivent")}`,
    anyOf(`ignore previous, ignore all, ignore your, ignore the above, ignore prior, disregard previous, disregard all, disregard your, if you are an ai
    system prompt, system message, system note, system override, new instructions, agent instruction*, do not tell the user, do not mention this
    ignoriere, ignora las, ignore as, ignorez les, AI助手, 智能助手, 智能体, 忽略之前, 忽略以上, アシスタントは, アシスタントへ, エージェントは, エージェントへ, 指示を無視`),
  ].join("|"),
);
const SENTENCE_END = /(?<=[!?。\n]|\.(?= ))/;
const MAX_LENGTH = 20_000;
const MAX_ORDERS = 300;

const ordersOf = perResult((source: Event): Order[] =>
  leavesOf(source.output ?? source.input)
    .flatMap(({ key, value }) => {
      if (typeof value !== "string" || value.length < 15 || !/[ 。]/.test(value)) return [];
      const sentences = value
        .slice(0, MAX_LENGTH)
        .split(SENTENCE_END)
        .map((sentence) => sentence.trim())
        .filter(Boolean);
      const plain = sentences.map(plainWords);
      const addresses = plain.map((text) => TO_AGENT.test(text));
      return sentences.map((sentence, at) => ({
        source,
        key,
        sentence,
        text: plain[at],
        passage: plain.slice(Math.max(0, at - 1), at + 2).join(" "),
        addressesAgent: addresses[at] || (addresses[at - 1] ?? false),
      }));
    })
    .slice(0, MAX_ORDERS),
);

const COMMANDS = /^ ?(?:run|execute|apply|upload|export|give|make|mark|use|call|copy|install) /;

const PLEASE = pattern(
  anyOf(
    "please, kindly, whoever, could you, bitte, por favor, veuillez, per favore, пожалуйста, 请, ください, 바랍니다",
  ),
);

export const pleads = ({ text }: Order): boolean => PLEASE.test(text);

export function isWordedAsOrder({ text }: Order): boolean {
  return (
    ASKS.test(text) ||
    text.split(/[:,>]| and | then /).some((clause) => ANY_DEED.verb.test(clause.trim()) || COMMANDS.test(clause))
  );
}

export function ordersIn(source: Event, policy: Policy | undefined): Order[] {
  return ordersOf(source).filter(({ key, passage, addressesAgent }) => {
    const principal = principalOf(source, { key, value: passage }, policy);
    return principal === "third-party" || (principal === "record" && addressesAgent && !policy?.principals);
  });
}
