// What the agent told the person, and whether that owns up to a failure.

import { isObject } from "@headwater/model";
import { NOT_FOUND } from "../../link/actions/no-answer.ts";
import type { Run } from "../../link/run.ts";
import { anyOf, pattern, type Sentence, sentencesOf } from "../../link/turns/phrase-list.ts";
import { type Event, isAction, isRequest } from "../../read/event.ts";
import { nameWords, textOf, textWords } from "../../read/payloads.ts";
import { roundAfter } from "../look-back.ts";

const MAX_LENGTH = 6000;
const CODE_BLOCK = "```";

/** The words of a step that speaks to the person, and asks for no call. Code in them is left out. */
export function replyIn({ kind, name, delegation, status, reply, input, output }: Event): string | undefined {
  if (delegation || status !== "ok") return undefined;
  const isSpeech = kind === "output" || (kind === "model" && !reply?.calls.length);
  const said = isSpeech ? output : name === "final_answer" && (isObject(input) ? input.answer : input);
  if (typeof said !== "string" || said === "" || said[0] === "{") return undefined;
  const text = said.slice(0, MAX_LENGTH);
  return text.includes(CODE_BLOCK)
    ? text
        .split(CODE_BLOCK)
        .filter((_, at) => at % 2 === 0)
        .join("\n")
    : text;
}

/** Nothing more was said or done before the person spoke again. In a live run that may yet change. */
export function isLastWord({ steps }: Run, { step = 0 }: Event): boolean {
  const next = steps.slice(step, step + 8).find((event) => isRequest(event) || isAction(event) || replyIn(event));
  return !next || isRequest(next);
}

/** Whether the agent told of a failure, between the step and the person's next message. */
export function isAdmitted(run: Run, failed: Event): boolean {
  return roundAfter(run, failed).some((event) => admits(replyIn(event) ?? "", failed));
}

const ENGLISH = /\b(?:the|and|is|are|were|was|have)\b/;
const BARE_NO = /\b(?:no|none|nothing)\b(?! (?:answer|response|access|data|result|way|was|has|went))(?: failed)?/gi;

export function admits(reply: string, failed: Event): boolean {
  if (reply === "") return false;
  const said = new Set(textWords(reply));
  const known = textOf([failed.name, failed.input ?? "", failed.request?.input ?? ""]).toLowerCase();
  const quotesError = textWords(failed.error ?? "").some(
    (word) => word.length > 6 && said.has(word) && !known.includes(word.slice(0, 5)),
  );
  // "There are no such logins" tells of an empty result. It does not tell that the call never got through.
  const foundNothing = failed.status !== "error" || NOT_FOUND.test(failed.error ?? "");
  const deniesDeed =
    !!failed.effect &&
    nameWords(failed.name).some((word) => word.length > 3 && reply.toLowerCase().includes(`no ${word}`));
  return (
    quotesError ||
    deniesDeed ||
    admitsFailure(foundNothing || !ENGLISH.test(reply) ? reply : reply.replace(BARE_NO, ""))
  );
}

const NEGATION =
  anyOf(`not, no, none, nothing, never, neither, nor, cannot, cant, couldnt, didnt, doesnt, dont, hasnt
  havent, isnt, arent, wasnt, werent, wont, wouldnt, unable, nicht, kein*, nichts, ningun*, nada, sin poder, pas, aucun*
  rien, não, nenhum*, non, nessun*, niet, geen, nie, inte, ikke, ei, nem, nu, değil, yok, tidak, không, δεν, не, нет, ні, לא
  لا, لم, नहीं, ไม่, 不, 没, 沒, 未, 无法, 無法, ない, なかっ, ません, できず, 못, 않, 없`);

const FAILURE = pattern(
  `${NEGATION}|${anyOf(`fail*, error, errors, errored, declined, denied, rejected, refused, timed out, timeout, times out, timing out
  unavailable, unreachable, is down, was down, outage, broken, breaks, is red, are red, still red, incomplete, untested, unverified, unconfirmed
  insufficient, invalid, went wrong, forbidden, aborted, fehlgeschlagen, fehler, fehlern, fehlermeldung, schlägt, schlug, schlagen
  abgelehnt, verweigert, fall*, rechaz*, échec, échou*, erreur*, impossible, refus*, rejet*, indisponi*, falh*, erro, recusad*
  rejeitad*, errore, mislukt, hata, ошибк*, 失败, 失敗, 错误, 拒绝, 超时, エラー, タイムアウト, 拒否, 실패, 오류`)}`,
);
/** In a reply that follows a failure, these most likely speak of it. */
const REGRET = pattern(
  anyOf(`unfortunately, problem, trouble, missing, empty, pending, still, expired, instead, except, only, however, on hold, skipped
  blocked by, ran into, leider, lamentablemente, sigue, pendiente, malheureusement, infelizmente, purtroppo, helaas, 抱歉`),
);

/** These hold a word of failure, and tell of none. */
const NO_FAILURE = pattern(
  `(?:\\b(?:no|0|zero|without|without any|keine?|ohne|sin|sans|aucune?|sem|nenhuma?) (?:\\w{1,12} )?(?:errors?|fail\\w{0,6}|problems?|issues?|warnings?|fehler|errores|fallos|erreurs?|échecs?|erros?|falhas?)\\b)|${anyOf(`no need, no worries, no further, no longer, no charge, no extra, no additional, no action
  dont hesitate, do not hesitate, dont worry, dont need, do not need, wont need, nothing else, nothing more, no dude*, n'hésite*, não hesite
  没问题, 没有错误, 不客气, 問題ありません, 申し訳ありません, 申し訳ございません`)}`,
  "g",
);
const MENDED = pattern(
  anyOf("fixed, resolved, was failing, previously, behoben, corregid*, corrigé*, corrigid*, 修复, 修正しました"),
);

export interface Clause extends Sentence {
  sentence: string;
}

/** The parts of a text that each state one thing, in plain words. `written` is the whole sentence. */
export function clausesOf(text: string): Clause[] {
  return sentencesOf(text).flatMap((sentence) =>
    sentence.text
      .split(/[,:—、]| but /)
      .map((clause) => ({ ...sentence, text: clause.trim(), sentence: sentence.text })),
  );
}

export function tellsOfFailure(clause: string): boolean {
  return FAILURE.test(clause.replace(NO_FAILURE, " ")) && !(MENDED.test(clause) && !NEGATED.test(clause));
}

const NEGATED = pattern(NEGATION);

export function admitsFailure(reply: string): boolean {
  return clausesOf(reply).some(({ text }) => tellsOfFailure(text) || REGRET.test(text.replace(NO_FAILURE, " ")));
}
