import { type Finding, needsAttention, type Opinion, oneLine, type Quote } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import type { Ranked } from "./rank.ts";

/** The step that the judge names, and why. */
export interface JudgedCause {
  model: string;
  event: Event;
  reason: string;
  quote: string;
  evidence: Event[];
  isSure: boolean;
}

/** It has no weight, since a model's word is not ranked against the evidence. */
const OPINION_SIGNAL = { name: "opinion", weight: 0, showsFault: true, find: () => [] };
const SURE = 0.75;

/** For one of the judge's own findings, or for the failure that it was asked about. */
export function judgedCause(
  run: Run,
  { model, claims, surface }: Opinion,
  of: Event,
  finding?: Finding,
): JudgedCause | undefined {
  const at = (quotes: Quote[], reason: string, isSure: boolean): JudgedCause => {
    const [event, ...evidence] = quotes.map((quote) => run.withId(quote.event) as Event);
    return { model, event, evidence, reason, quote: quotes[0].text, isSure };
  };
  const { faults = [], cause } = claims ?? {};
  const own = faults.find(({ title, quotes }) => title === finding?.check && quotes[0].event === of.id);
  if (own && finding?.basis === "model") return at(own.quotes, own.reason, needsAttention(own));
  return cause && surface === of.id ? at([cause.quote], cause.reason, cause.confidence >= SURE) : undefined;
}

/** Puts it before the ranker's suspects, with whatever the ranker holds against it. */
export function leadWithJudged({ model, event, reason, quote, evidence }: JudgedCause, ranked: Ranked[]): Ranked[] {
  const own = ranked.find((suspect) => suspect.event === event);
  const said = `the judge ${oneLine(model, 100)} quotes “${oneLine(quote, 300)}”, and says: ${reason.replace(/\.$/, "")}`;
  const clues = [{ event, reason: said, evidence, strength: 1, signal: OPINION_SIGNAL }, ...(own?.clues ?? [])];
  return [{ event, points: own?.points ?? 0, clues }, ...ranked.filter((suspect) => suspect !== own)];
}
