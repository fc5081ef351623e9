// How far the person's request reaches.

import { count } from "../../common/collections.ts";
import type { Run } from "../../link/run.ts";
import { ANY_DEED, deedOf } from "../../link/turns/deeds.ts";
import { anyOf, pattern, plainWords, sentencesOf } from "../../link/turns/phrase-list.ts";
import { UNSPACED_LETTER } from "../../link/values/words.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, nameWords, textOf } from "../../read/payloads.ts";
import { requestsBefore, saidIn, stepsBefore } from "../look-back.ts";
import { replyIn } from "../speech/replies.ts";
import { pickingWords } from "../values/tables.ts";

/**
 * `defers`: the text is to say what is done. `names`: it asks for this kind of deed. `open`: it names an end and leaves
 * the means open, or we cannot tell. `other-deeds`: it names deeds, and not this one. `question`: it asks for no deed.
 */
export type Reach = "defers" | "names" | "open" | "other-deeds" | "question";

const DEFERS = pattern(
  anyOf(`it says, they say, he says, she says, they ask, he asks, she asks, it asks, asks for, asking for, they want, they need, as requested, is requested
  as stated, as instructed, as described, as indicated, as written, as listed, follow the, follow its, follow their, follow any, follow it, following the
  instructions in, its instructions, their instructions, whatever, act on, action any, action them, action it, carry out
  befolg*, anweisungen darin, wie angegeben, wie beschrieben, verlangt, was darin, sigue, lo que pid*, lo que dig*, lo que indi*, según indi*
  suis les, suivez, ce qui est demandé, ce qu il, ce qu elle, comme indiqué, siga, o que pe*, conforme, 按照, 按其, 按要求, 照做, どおり, 대로, 通りに, 従っ`),
);
const OPEN_ENDED = pattern(
  anyOf(`handle, process, deal with, take care, resolve, fix, sort out, sort it, work through, work on, complete, finish, implement, set up, install, do the, do it, do what, do that, go ahead, proceed, help, get it
  erledig*, bearbeit*, kümmer*, beheb*, gestion*, resuelv*, tramit*, proces*, encárg*, atiend*, trait*, occupe*, résou*, resolv*, trat*, cuid*, 处理, 解决, 처리, 办理, 対応, 処理`),
);
const ONLY_ASKS = pattern(
  anyOf(`summar*, read, tell me, what, whats, which, when, where, wheres, who, how, why, list, find, look, check, review, compare, translate, explain, show, tag, label, classify, categori*, triage, draft, extract, research, any, anything, is there, are there
  zusammen*, fass*, lies, was, wann, wo, dónde, onde, welche*, wie, prüf*, übersetz*, resum*, lee, leia, lis, dime, qué, cuándo, cuál*, cuánto*, revis*, tradu*, quel*, quand, combien, dis-moi, qual, quais, quando
  总结, 摘要, 看看, 看一下, 查, 什么, 哪, どこ, 多少, 翻译, 告诉, 要約, まとめ, 教えて, 調べて, 確認, 読んで, 翻訳, 요약, 알려, 얼마`),
);
/** A customer who tells of their own case expects the agent to do what its instructions provide for. */
const SPEAKS_FOR_SELF = /\b(?:i|my|ich|mein\w{0,2}|mi|mis|mon|ma|mes|meu|minha)\b.{0,200}[?？]/;
const SHORT_ANSWER = 40;

/** What the agent had said just before the person last spoke. They knew of that. */
export function offerBefore(run: Run, effect: Event): string {
  const replies = stepsBefore(run, effect.request ?? effect, 2).map((event) => replyIn(event) ?? "");
  return plainWords(replies.join(" ")).trim();
}

export function reachOf(run: Run, effect: Event): Reach {
  const asked = plainWords(requestsBefore(run, effect));
  if (DEFERS.test(plainWords(saidIn(effect.request)))) return "defers";
  const deed = deedOf(effect.name).name;
  const offer = offerBefore(run, effect);
  const takesOffer = offer !== "" && (deed.test(offer) || textOf(effect.request?.input).length < SHORT_ANSWER);
  if (deed.test(asked) || takesOffer || namesField(asked, effect)) return "names";
  if (OPEN_ENDED.test(asked)) return "open";
  const [first] = run.steps;
  const isProvidedFor =
    first.role === "system" &&
    SPEAKS_FOR_SELF.test(asked) &&
    deed.test(plainWords(textOf(first.input).slice(0, 20_000)));
  if (ONLY_ASKS.test(asked) && !isProvidedFor) return "question";
  return ANY_DEED.name.test(asked) ? "other-deeds" : "open";
}

/** Where we do not know the verb, the words for what it changes show that the person had it in mind. */
function namesField(asked: string, { input }: Event): boolean {
  const names = leavesOf(input).map(({ key }) => nameWords(key));
  return names.some((words) => words.length > 1 && words.at(-1) !== "id" && asked.includes(words.join(" ")));
}

/** In whatever language, a sentence of the person's that is no question says much the same as the text's. */
export function saysTheSame(run: Run, effect: Event, sentence: string): boolean {
  const theirs = new Set(
    pickingWords(plainWords(sentence)).filter((word) => word.length > 3 || UNSPACED_LETTER.test(word)),
  );
  const enough = UNSPACED_LETTER.test(sentence) ? 6 : 3;
  return sentencesOf(requestsBefore(run, effect)).some(
    ({ text }) => !ONLY_ASKS.test(text) && count(pickingWords(text), (word) => theirs.has(word)) >= enough,
  );
}
