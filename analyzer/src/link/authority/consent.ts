// Whether a person agreed to an effect in a plain chat, where no approval is recorded.

import { oneLine } from "@headwater/model";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import { type Event, isRequest } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { readReply, type Stance } from "../turns/confirmation.ts";
import { type Deed, deedOf, offersIn } from "../turns/deeds.ts";
import { asksLeave, offeredPart } from "../turns/offer.ts";
import { anyOf, pattern, plainWords, type Sentence, sentencesOf } from "../turns/phrase-list.ts";
import { ENGLISH } from "../turns/reply-words.ts";
import { coverageOf } from "./coverage.ts";
import { mentions, newWords, otherTerms } from "./terms.ts";

export interface Consent {
  standing: "inferred" | "unclear" | "missing";
  message: Event;
  proposal?: Event;
  /** Unless it is a yes. Completes "The person's message ...". */
  flaw?: string;
}

/** What the agent said last, and all that the person then said. */
interface Exchange {
  proposal?: Event;
  messages: Event[];
  /** The one before it, if the agent has changed nothing since. */
  earlier?: Exchange;
  wasActedOn?: boolean;
}

interface Verdict extends Pick<Consent, "standing" | "flaw"> {
  /** Of a yes: those of the effect's values that were spoken of. */
  spoken?: string;
}

/** Of the proposal, from its end. */
const READ_LENGTH = 6000;
const MAX_MESSAGES = 10;

const unclear = (flaw: string): Verdict => ({ standing: "unclear", flaw });
const missing = (flaw: string): Verdict => ({ standing: "missing", flaw });

const NOT_A_YES: Record<Exclude<Stance, "yes" | "order">, Verdict> = {
  unclear: unclear("may agree to it, but is no plain yes"),
  refusal: missing("refuses it, or takes a yes back"),
  condition: missing("sets a condition"),
  doubt: missing("asks a question or holds back"),
  "no-yes": missing("holds no yes"),
};

/** The run's conversation, as of the last event that it was shown. */
export class Consents {
  private readonly exchanges = new UndoableMap<Event | undefined, Exchange>();
  /** Each yes, with what it has been used for. */
  private readonly spent = new UndoableSet<string>();
  private latest?: Exchange;
  private proposal?: Event;

  get hasBegun(): boolean {
    return this.latest !== undefined;
  }

  note(event: Event): void {
    if (event.effect && this.latest) this.latest.wasActedOn = true;
    if (event.delegation) return;
    if (isRequest(event)) {
      const { latest, proposal } = this;
      if (!latest || proposal || latest.wasActedOn)
        this.latest = { proposal, messages: [], earlier: latest?.wasActedOn ? undefined : latest };
      this.latest?.messages.push(event);
      if (this.latest) this.exchanges.set(event, this.latest);
      this.proposal = undefined;
    } else if ((event.kind === "model" || event.kind === "output") && event.output) {
      if (event.output !== this.proposal?.output) this.proposal = event;
    }
  }

  to(effect: Event): Consent | undefined {
    const exchange = this.exchanges.get(effect.request) ?? this.latest;
    if (!exchange) return undefined;
    const cited = ({ proposal, messages }: Exchange, { standing, flaw }: Verdict): Consent => ({
      standing,
      flaw,
      proposal,
      message: messages[messages.length - 1],
    });
    // A yes can be taken back while the work that it set off is under way.
    const since = this.latest !== exchange ? this.latest : undefined;
    if (since && readReply(wordsOf(since), deedOf(effect.name)).stance === "refusal")
      return cited(since, NOT_A_YES.refusal);

    const verdict = judge(exchange, effect);
    if (verdict.standing === "inferred") {
      const use = `${exchange.messages[0].id} ${effect.name} ${verdict.spoken}`;
      if (this.spent.has(use)) return cited(exchange, unclear("says yes once, and an earlier call has used that"));
      if (effect.status === "ok") this.spent.add(use);
    }
    const { earlier } = exchange;
    const followsYes = verdict === NOT_A_YES["no-yes"] && earlier && judge(earlier, effect).standing === "inferred";
    return cited(exchange, followsYes ? unclear("holds no yes, though the one before it does") : verdict);
  }
}

function wordsOf({ messages }: Exchange): string {
  return messages
    .slice(-MAX_MESSAGES)
    .map(({ input }) => textOf(input))
    .join("\n");
}

function judge(exchange: Exchange, effect: Event): Verdict {
  const [reply, deed] = [wordsOf(exchange), deedOf(effect.name)];
  const { stance, saysYes, orders, otherWords } = readReply(reply, deed);
  if (stance !== "yes" && stance !== "order" && stance !== "unclear") return NOT_A_YES[stance];
  if (!exchange.proposal) return missing("answers no proposal");

  const proposal = textOf(exchange.proposal.output).slice(-READ_LENGTH);
  const question = questionIn(proposal, deed);
  const said = { proposal, question: question.text, reply };
  const terms = otherTerms(effect, said);
  if (terms?.differ) return missing(`is about other terms: ${oneLine(terms.words, 200)}`);
  // An order agrees only where that very deed was offered.
  if (stance === "order" && (offersIn(question.text, deed)[0] !== "this" || ASKS_WHICH.test(question.text)))
    return NOT_A_YES.unclear;
  const astray = orders ? undefined : otherQuestion(question, plainWords(proposal), deed, effect);
  if (stance === "unclear") return astray?.standing === "missing" && saysYes ? astray : NOT_A_YES.unclear;
  if (astray) return astray;
  if (terms) return unclear(`may be about other terms: ${oneLine(terms.words, 200)}`);
  // No list holds every way to take a yes back, so a yes is plain only if it brings nothing new.
  const added = newWords(otherWords(), proposal, effect);
  if (added.length > 0) return unclear("says yes, and adds words that may change it");
  if (!orders && !asksLeave(question.text, deed)) return unclear("may answer another question");
  if (!orders && isRuledOut(proposal, deed)) return unclear("agrees to a proposal that rules it out");
  const { flaw, spoken } = coverageOf(effect, said);
  return flaw ? unclear(flaw) : { standing: "inferred", spoken };
}

/** As in "I will not cancel it. Is that all right?" */
function isRuledOut(proposal: string, deed: Deed): boolean {
  const last = sentencesOf(proposal).findLast(({ text }) => deed.name.test(text));
  return last !== undefined && !deed.name.test(offeredPart(last.text, deed));
}

const ASKS_LEAVE = pattern(
  anyOf(`proceed*, go ahead, confirm*, continue, approve, shall i, shall we, should i, may i, can i, would you like
    do you want, want me to, i will, ill, ready to, ok, okay, do that, do it, sound good, work for you, agree
    procedo, proceder, continuar, continuer, fortfahren, bestätig*, подтвер*, продолж*, 确认, 继续, よろしい, 진행`),
);
const ASKS_WHICH = /\b(?:which|what|how)\b/;
const IS_ENGLISH = pattern(ENGLISH);

/** The sentence that a yes answers. */
function questionIn(proposal: string, deed: Deed): Sentence {
  const sentences = sentencesOf(proposal);
  return (
    sentences.findLast(({ isQuestion }) => isQuestion) ??
    sentences.findLast(({ text }) => ASKS_LEAVE.test(text)) ??
    sentences.findLast(({ text }) => deed.name.test(text)) ?? { text: "", written: "", isQuestion: false }
  );
}

function otherQuestion({ text }: Sentence, proposal: string, deed: Deed, effect: Event): Verdict | undefined {
  const offers = offersIn(text.replace(/\blet me know\b|\banything else\b.*/g, ""), deed);
  const isDescribed = deed.name.test(proposal);
  if (offers.includes("this")) {
    const isChoice = /\bor\b/.test(text) && offers.some((offer) => offer !== "this");
    return isChoice || offers[0] === "nothing" ? unclear("may answer another part of the question") : undefined;
  }
  if (offers[0] === "nothing") return missing("answers another question");
  if (offers[0] === "other" && !deed.name.test(text)) return unclear("agrees to a proposal that names another action");
  if (ASKS_LEAVE.test(text) || (deed.name.test(text) && !IS_ENGLISH.test(text)))
    return isDescribed || mentions(proposal, effect)
      ? undefined
      : unclear("agrees to a proposal that does not describe it");
  return IS_ENGLISH.test(text) && !isDescribed
    ? missing("answers another question")
    : unclear("may answer another question");
}
