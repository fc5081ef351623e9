// The words by which a person agrees, refuses or holds back. Each is a pattern over plain words.
import { anyOf } from "./phrase-list.ts";

export const YES = anyOf(`yes, yeah, yea, yep, yup, ok, okay, sure, sure thing, alright, all right, absolutely
  definitely, certainly, of course, confirm, confirmed, approve, approved, agreed, i agree, correct, lgtm, perfect, fine
  sounds good, sounds great, sounds fine, looks good, looks great, looks right, looks correct, that works, works for me
  thats right, exactly, i do, what i want, what id like, im sure, i am sure, im certain, go on, please do
  sí, vale, claro, de acuerdo, adelante, confirmo, perfecto, oui, d'accord, allez-y, vas-y, je confirme, parfait
  ja, einverstanden, in ordnung, gerne, das passt, sim, pode, va bene, certo, confermo, proceda, akkoord, tak, evet, tamam
  да, так, хорошо, конечно, подтверждаю, давайте, نعم, موافق, हाँ, हां, ठीक है
  네, 예, 좋아요, 是的, 好的, 好, 可以, 确认, 確認, 同意, はい, お願いします, 👍`);

/** These ask for the deed itself, so other words may stand beside them. */
export const GO_AHEAD = anyOf(`go ahead, proceed, go right ahead, go for it, do it, do that, do so, carry on, continue
  ship it, make it so`);

export const COURTESY = anyOf(`please, pls, thanks, thank you, thx, cheers, so much, very much, a lot, for your help
  for your assistance, i appreciate it, great, good, right, go, now, then, just, and, also, that, thats, this, it, its
  is, all, everything, looks, sounds, seems, will work, would be, by me, with me, for me, to me, i, do, would, them, both
  por favor, gracias, la, lo, merci, s'il vous plaît, s'il te plaît, bitte, danke, sie, es, obrigad*, grazie, per favore
  pure, graag, proszę, lütfen, edin, teşekkürler, пожалуйста, спасибо, من فضلك, شكرا, कृपया, धन्यवाद, जी
  해 주세요, 해주세요, 감사합니다, 请, 請, 谢谢, 謝謝, 吧, してください, ありがとうございます`);

/** A clause that opens so says how to do the deed. */
export const DETAIL =
  anyOf(`use, using, go with, take, charge, pay, put, apply, with, without, to the, to my, on the, on my
  usa, con, sin, utilise*, avec, sans, mit, ohne, com, sem, senza, 用`);

export const REQUEST = anyOf(`please, just, lets, kindly, and, also, then, so, now, you can, you may, can you, could you
  would you, ill, i will, id prefer, i would prefer, definitely, id like, i would like, i want, i wish, i need, id still like, we want, you to, to, i confirm, the`);

/** These hold a word of doubt, and express none. */
export const HARMLESS = anyOf(`no problem, not a problem, no worries, why not, cant wait, no need to wait, dont wait
  if possible, if you can, if you could, if you dont mind, if needed, if necessary, let me know if, let me know when
  let me know once, not sure what, not sure which, dont mind, dont forget
  dont need, do not need, wont need, no longer need, wont be able, at once, make sure, 没问题, pas de problème, kein problem`);

export const NOT = anyOf(`not, dont, never, wont, cant, cannot, didnt, shouldnt, wouldnt`);

export const NOT_IN_OTHER_LANGUAGES =
  anyOf(`no la, no lo, nicht, kein*, pas, não, non, niet, nie, etme*, не, لا, नहीं, मत
  不, 别, 別, ない, ません, 마세요, 말아`);

/** As a whole clause. */
export const NO = anyOf(`no, nope, nah, stop, nein, non, não, nee, nie, hayır, нет, ні, لا, नहीं, 不, 아니요, いいえ`);

export const WITHDRAWAL = anyOf(`never mind, nevermind, nvm, forget it, forget about it, forget that, scratch that
  ignore that, ignore this, ignore what, ignore my, please ignore, scrap that, disregard, kidding, joking, do nothing, cancel my request
  no action, cancel the cancel*, yeah right, undo that, withdraw that, please stop, better not, 👎, ❌, 🛑
  changed my mind, second thought*, take that back, leave it, keep it, leave this, keep this, keep my booking, keep my order, skip it, not now, not yet
  rather not, be necessary, no thanks, no thank you, actually no, no way, i disagree, i decline, i refuse, hold off, abort
  déjalo, olvídalo, mejor no, todavía no, laisse tomber, laissez tomber, pas maintenant, pas encore, lieber nicht, doch nicht
  noch nicht, vergiss es, deixa, ainda não, lascia stare, non ora, не надо, не нужно, пока не, vazgeç*
  算了, 不用, 不要, やめ, 結構です, 됐어요`);

export const HEDGE = anyOf(`maybe, perhaps, probably, possibly, not sure, unsure, i guess, i suppose, in principle
  think about, think it over, let me think, let me check, let me see, let me ask, get back to you, call back, deciding
  undecided, havent decided, wait, hold on, hang on, one second, one moment, a moment, a minute, later, before you, before we, before that
  quizá*, tal vez, espera, espere, luego, peut-être, attend*, plus tard, vielleicht, später, warte*, talvez, forse
  aspett*, belki, bekle*, может быть, подожд*, позже, ربما, शायद, 也许, 等等, 等一下, 考虑, たぶん, 待って, 考え, 잠깐, 아마`);

export const CONDITION = anyOf(`only if, only when, only after, only once, but only, but first, unless, as long as
  so long as, provided that, provided i, provided you, provided it, providing, subject to, on condition, on the condition, assuming, not until, once i, once we, after i
  solo si, siempre que, seulement si, à condition, nur wenn, só se, solo se, только если, 只要, 除非, 如果`);

/** What follows one of these may take the yes back, or may be a detail. */
export const RESERVATION =
  anyOf(`but, however, though, although, except, instead, actually, rather, myself, ourselves, tomorrow
  it to me, them to me, next week, next month, next year, the end of, half, part of, pero, mais, aber, wenn, mas, ma, ale, ama, но, если, لكن, लेकिन
  但, でも, けど, 그런데, 하지만`);

/** These limit a yes, unless they stand in an aside. */
export const LIMIT = anyOf(`if, when, once, after, until, only, said, say, says`);

/** A clause that opens so leaves a yes as it is: it thanks, accepts a cost, or asks what happens next. */
export const ASIDE =
  anyOf(`thanks, thank you, i appreciate, i really appreciate, i understand, i know, i realize, i realise
  you are the best, youre the best, you are the most, youre the most, you have been very, youve been very, im grateful
  i accept, im aware, even though, no need to, when will, how long, how soon, how will`);

/** So does the rest of a sentence from one of these on: it gives a reason, or asks for something more. */
export const DIGRESSION = anyOf(
  `also, and also, and then, and how, and when, and can you, and could you, and please
  additionally, because, since, the reason`,
);

/** These bring nothing new to a proposal. */
export const FILLER =
  anyOf(`a, an, the, this, these, those, my, me, our, your, you, we, im, am, are, be, will, for, of, to
  from, in, on, at, as, all, each, one, away, anyway, right away, as planned, as described, as discussed, as proposed
  mentioned, listed, above, outlined, new, change, changes, details, plan, request, payment, method, card, gift card
  credit card, original, ending, same, form, cover, cost, balance, make, start, process, processed, initiate, complete
  submit, ensure, done, on file, provided earlier, any charges, additional charge*, cost difference, price difference`);

export const ENGLISH =
  anyOf(`the, i, im, ill, id, you, your, it, its, is, to, my, that, thats, this, what, how, why, and
  of, for, please, thanks, can, we, me`);
