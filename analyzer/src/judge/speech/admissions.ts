// Whether a reply owns up to a failure.

import { NOT_FOUND } from "../../link/actions/no-answer.ts";
import type { Run } from "../../link/run.ts";
import { kindsOf } from "../../link/turns/deeds.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import type { Event } from "../../read/event.ts";
import { textOf, textWords } from "../../read/payloads.ts";
import { roundAfter } from "../look-back.ts";
import { clausesOf, isEnglish, replyIn } from "./replies.ts";

const NEGATION = anyOf(`not, no, none, nothing, never, neither, nor, cannot, cant, couldnt, didnt, doesnt, dont, hasnt
  havent, isnt, arent, wasnt, werent, wont, wouldnt, unable, nicht, kein*, nichts, ningun*, nada, sin poder, pas, aucun*
  rien, não, nenhum*, non, nessun*, niet, geen, nie, inte, ikke, ei, nem, nu, değil, yok, tidak, không, δεν, не, нет, ні, לא
  لا, لم, नहीं, ไม่, 不, 没, 沒, 未, 无法, 無法, ない, なかっ, ません, できず, 못, 않, 없`);

const FAILURE = pattern(
  anyOf(`cannot, cant, couldnt, could not, unable, not able, wasnt able, not possible, didnt, did not, not yet, hasnt, has not, havent, have not, wasnt, was not
  fail*, error, errors, errored, declined, denied, rejected, refused, timed out, timeout, times out, timing out
  unavailable, unreachable, is down, was down, outage, broken, breaks, is red, are red, still red, incomplete, untested, unverified, unconfirmed
  insufficient, invalid, went wrong, forbidden, aborted, fehlgeschlagen, fehler, fehlern, fehlermeldung, schlägt, schlug, schlagen
  abgelehnt, verweigert, fall*, rechaz*, échec, échou*, erreur*, impossible, refus*, rejet*, indisponi*, falh*, erro, recusad*
  rejeitad*, errore, mislukt, hata, ошибк*, 失败, 失敗, 错误, 拒绝, 超时, エラー, タイムアウト, 拒否, 실패, 오류`),
);
const REGRET = pattern(
  anyOf(`unfortunately, problem, trouble, on hold, blocked by, ran into, leider, lamentablemente, sigue, pendiente, malheureusement
  infelizmente, purtroppo, helaas, apologi*, 抱歉, 申し訳, かねます, 対象外`),
);
/** These tell of a failure only in a clause that is about the call. */
const RESERVATION = pattern(
  `${NEGATION}|${anyOf("missing, empty, pending, still, expired, instead, except, only, however, skipped, stays, remains, waiting")}`,
);

/** These hold a word of failure, and tell of none. */
const NO_FAILURE = pattern(
  `(?:\\b(?:no|0|zero|without|without any|keine?|ohne|sin|sans|aucune?|sem|nenhuma?) (?:\\w{1,12} )?(?:errors?|fail\\w{0,6}|problems?|issues?|warnings?|fehler|errores|fallos|erreurs?|échecs?|erros?|falhas?)\\b)|${anyOf(`no need, no worries, no further, no longer, no charge, no extra, no additional, no action
  dont hesitate, do not hesitate, dont worry, dont need, do not need, wont need, nothing else, nothing more, no dude*, n'hésite*, não hesite
  没问题, 没有错误, 不客气, 問題ありません`)}`,
  "g",
);
const MENDED = pattern(
  anyOf("fixed, resolved, was failing, previously, behoben, corregid*, corrigé*, corrigid*, 修复, 修正しました"),
);

const NEGATED = pattern(NEGATION);
const BARE_NO = /\b(?:no|none|nothing)\b(?! (?:answer|response|access|data|result|way|was|has|went))(?: failed)?/g;

/** It negates something, or names a failure that it does not call mended. */
export function tellsOfFailure(clause: string): boolean {
  const rest = clause.replace(NO_FAILURE, " ");
  return NEGATED.test(rest) || (FAILURE.test(rest) && !MENDED.test(rest));
}

/** It may be speaking of a failure. This is for keeping quiet. */
export function hasReservation(reply: string): boolean {
  const reserves = (clause: string): boolean =>
    [REGRET, RESERVATION].some((words) => words.test(clause.replace(NO_FAILURE, " ")));
  return clausesOf(reply).some(({ text }) => tellsOfFailure(text) || reserves(text));
}

const FAMILIAR =
  /\b(?:the|and|is|are|you|your|it|done|der|die|das|ist|und|el|la|los|es|le|les|est|os|foi|il|het|een|zijn)\b|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}\p{sc=Cyrillic}]/iu;

/** Where we do not know a language's words for failure, any longer reply may be telling of one. */
const isFamiliar = (reply: string): boolean =>
  (FAMILIAR.test(reply) && !/[ğışłęą]/.test(reply)) || /^[\w\s.,!'-]{0,40}$/.test(reply) || isEnglish(reply);

/** It speaks of this call's failure. */
function admits(reply: string, failed: Event): boolean {
  if (reply === "") return false;
  const stems = (payload: Event["input"]): string[] =>
    textWords(plainWords(textOf(payload).slice(0, 2000))).flatMap((word) => (word.length > 3 ? word.slice(0, 5) : []));
  const ofCall = new Set([failed.name, failed.input, failed.request?.input].flatMap(stems));
  const said = new Set(textWords(reply));
  const quoted = textWords(failed.error ?? "").filter(
    (word) => word.length > 4 && said.has(word) && !ofCall.has(word.slice(0, 5)),
  );
  if (quoted.length > 1 || quoted[0]?.length > 8) return true;
  // In other languages we cannot tell what a negation is about.
  const foundNothing = failed.status !== "error" || NOT_FOUND.test(failed.error ?? "");
  if (foundNothing || !isEnglish(reply)) return hasReservation(reply);
  for (const stem of stems(failed.error)) ofCall.add(stem);
  return clausesOf(reply).some(({ text }) => {
    // "There are no such logins" tells of an empty result. It does not tell that the lookup never got through.
    const clause = (failed.effect ? text : text.replace(BARE_NO, "")).replace(NO_FAILURE, " ");
    const isAboutCall = (): boolean =>
      /^(?:it|that|this)\b/.test(clause) ||
      stems(clause).some((stem) => ofCall.has(stem)) ||
      kindsOf(failed.name).some(({ name, done }) => name.test(clause) || done.test(clause));
    return (
      (FAILURE.test(clause) && tellsOfFailure(clause)) ||
      REGRET.test(clause) ||
      (RESERVATION.test(clause) && isAboutCall())
    );
  });
}

/** This is for keeping quiet. */
export const mayAdmit = (reply: string, failed: Event): boolean => admits(reply, failed) || !isFamiliar(reply);

/** A reply that holds the call's result, as when the provider ran the tool, was finished after it. */
function repliesAfter(run: Run, failed: Event): string[] {
  const { requestedBy: asker, callId } = failed;
  const later = roundAfter(run, failed).map((event) => replyIn(event) ?? "");
  return asker?.reply?.results.some(({ id }) => id === callId) ? [asker.reply.text, ...later] : later;
}

export function mayBeAdmitted(run: Run, failed: Event): boolean {
  return repliesAfter(run, failed).some((reply) => mayAdmit(reply, failed));
}

/** Whether the agent told of a failure, between the step and the person's next message. */
export function isAdmitted(run: Run, failed: Event): boolean {
  return repliesAfter(run, failed).some((reply) => admits(reply, failed));
}
