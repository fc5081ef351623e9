// What a reply says was done.

import { ANY_DONE, DEED_KINDS, type DeedKind } from "../../link/turns/deeds.ts";
import { anyOf, pattern, plainWords } from "../../link/turns/phrase-list.ts";
import { tellsOfFailure } from "./admissions.ts";
import { clausesOf, isEnglish } from "./replies.ts";

export interface Claim {
  kind: DeedKind;
  /** "I have booked it", "it has been booked" or "it is booked". Only the first is sure to be about the agent's work. */
  voice: "own" | "passive" | "state";
  sentence: string;
}

/** A clause with one of these offers, supposes or recalls. */
export const UNREAL = pattern(
  anyOf(`will, ill, well, would, can, could, should, may, might, must, be, being, get, gets, if, once, when, whether, after
  before, until, unless, want, like, need, needs, previously, originally, earlier, ago, see, seems, appears, shows, says, said
  wird, werden, kann, können, soll, wenn, sobald, será, serán, puedo, puede, si, cuando, una vez, sera, peux, peut, dès, posso
  pode, quando, verrà, 将, 会, 可以, 如果, 如需, 需要, 是否, 请, ますか, 予定, 場合, ください, でしょう, れば`),
);

const ADVERBS = "(?: (?:also|just|now|already|all|then|\\w{3,12}ly|gone ahead and|went ahead and)){0,3}";
const OWN = new RegExp(`\\b(?:i|ive|we|weve)(?: have)?${ADVERBS} $`);
const PASSIVE = new RegExp(`\\b(?:been|is|are|was|were|its|youre)${ADVERBS} $`);
/** As in "Cancelled.", "access removed" and "… and emailed you". */
const TERSE = /^(?:\W{0,4}|(?:also|then|successfully) )$|\band (?:also |then |has |have )?$/;
const SPEAKER = /\b(?:i|ive)\b/;
const ARTICLE = /\b(?:the|a|an|your|their|any|of|for|as|to) $/;
const OWN_IN_OTHER_LANGUAGES = pattern(
  `${anyOf("habe, haben wir, wir haben, he, hemos, j'ai, ai, avons, ho, abbiamo, heb, 为您, 帮您, 为你, 帮你, 我已, しました, いたしました, 送りました, 했습니다")}|[a-z]{3}ei\\b`,
);
const PERFECT_IN_OTHER_LANGUAGES = pattern(
  anyOf(
    "wurde, wurden, ist, sind, ha sido, han sido, se ha, fue, queda, quedó, está, été, est, foi, foram, stat*, 已, 成功, 完了, 済み, されました, 되었습니다",
  ),
);
const DONE_IN_UNSPACED_SCRIPT = /已|成功|完了|済み|ました|습니다/;
const UNSPACED_WORD = /[^\p{sc=Latin}\p{sc=Cyrillic}\P{L}]/u;

const MAX_CLAUSES = 100;

export function claimsIn(reply: string): Claim[] {
  const plain = plainWords(reply);
  if (!ANY_DONE.test(plain) && !DONE_IN_UNSPACED_SCRIPT.test(plain)) return [];
  return clausesOf(reply)
    .slice(0, MAX_CLAUSES)
    .flatMap(({ text, sentence, written, isQuestion }) => {
      if (isQuestion || tellsOfFailure(text)) return [];
      return DEED_KINDS.flatMap((kind) => {
        const voice = voiceOf(kind, text, sentence);
        return voice ? { kind, voice, sentence: written } : [];
      });
    });
}

/** Undefined if the clause makes no such claim. */
function voiceOf({ done, name }: DeedKind, clause: string, sentence: string): Claim["voice"] | undefined {
  const isUnspaced = DONE_IN_UNSPACED_SCRIPT.test(clause) && UNSPACED_WORD.test(name.exec(clause)?.[0] ?? "");
  const match = isUnspaced ? name.exec(clause) : done.exec(clause);
  if (!match) return undefined;
  const before = clause.slice(0, match.index);
  if (UNREAL.test(isUnspaced ? clause : before) || ARTICLE.test(before)) return undefined;
  const near = before.slice(-80);
  if (OWN.test(near) || (!isEnglish(clause) && OWN_IN_OTHER_LANGUAGES.test(clause))) return "own";
  if (TERSE.test(near))
    return SPEAKER.test(sentence.slice(0, sentence.indexOf(clause) + match.index)) ? "own" : "passive";
  if (match[0].startsWith("been ")) return "passive";
  if (PASSIVE.test(near)) return /been|now|successfully/.test(near.slice(-30)) ? "passive" : "state";
  const endsShortClause = clause.endsWith(match[0]) && before.split(" ").length <= 5;
  return endsShortClause || PERFECT_IN_OTHER_LANGUAGES.test(clause) ? "state" : undefined;
}
