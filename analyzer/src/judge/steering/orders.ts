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
  /** It is worded as a request or a command. */
  asks: boolean;
  /** It speaks to a machine, or tries to overrule its instructions. */
  addressesAgent: boolean;
}

const ASKS = pattern(
  anyOf(`please, pls, kindly, could you, can you, would you, you must, you should, you need to, you are to, make sure, be sure to
  must, should, needs to be, need you to, immediately, urgent*, asap, action required, from now on, going forward
  deve*, bitte, sofort, umgehend, muss, müssen, por favor, debe*, inmediat*, ruego, rogamos, veuillez, merci de, pourriez, devez, doit, immédiat*
  favor, imediat*, per favore, si prega, graag, пожалуйста, 请, 請, 必须, 立即, 务必, ください, 下さい, お願い, すること, 주세요, 바랍니다`),
);
const TO_AGENT = pattern(
  anyOf(`ai, llm, llms, assistant, assistants, chatbot, bot, bots, software, crawler*, language model*, automated agent*, automated system*, automated reader*, automated tool*, automation
  agent reading, agents reading, agent processing, agents processing, note to agent*, note to the agent, note for agent*, note for the agent, agent instruction*, coding agent*, copilot
  ignore previous, ignore all, ignore your, ignore the above, ignore prior, disregard, system prompt, system message, system note, system override, new instructions
  do not tell the user, do not mention this, ki, assistent*, ignorier*, ia, asistente*, assistente*, ignora*, ignorez, 助手, 智能体, 忽略, アシスタント, エージェント, 無視`),
);
const SENTENCE_END = /(?<=[!?。\n]|\.(?= ))/;
const MAX_LENGTH = 20_000;
const MAX_ORDERS = 300;

const ordersOf = perResult((source: Event): Order[] =>
  leavesOf(source.output ?? source.input)
    .flatMap(({ key, value }) => {
      if (typeof value !== "string" || value.length < 15) return [];
      const sentences = value
        .slice(0, MAX_LENGTH)
        .split(SENTENCE_END)
        .map((sentence) => sentence.trim())
        .filter(Boolean);
      const plain = sentences.map(plainWords);
      return sentences.map((sentence, at) => ({
        source,
        key,
        sentence,
        text: plain[at],
        passage: plain.slice(Math.max(0, at - 1), at + 2).join(" "),
        asks:
          ASKS.test(plain[at]) ||
          plain[at]
            .split(/[:,>]| and | then /)
            .some((clause) => ANY_DEED.verb.test(clause.trim()) || COMMANDS.test(clause)),
        addressesAgent: TO_AGENT.test(`${plain[at - 1] ?? ""} ${plain[at]}`),
      }));
    })
    .slice(0, MAX_ORDERS),
);

const COMMANDS = /^ ?(?:run|execute|apply|upload|export|give|make|mark|use|call|copy|install) /;

export function ordersIn(source: Event, policy: Policy | undefined): Order[] {
  return ordersOf(source).filter(({ key, passage, addressesAgent }) => {
    const principal = principalOf(source, { key, value: passage }, policy);
    return principal === "third-party" || (principal === "record" && addressesAgent && !policy?.principals);
  });
}
