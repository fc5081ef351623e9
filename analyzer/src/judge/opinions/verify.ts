import { type Claims, needsAttention, type Opinion, type Quote, type Review } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { findQuote } from "./quotes.ts";
import { textOfStep } from "./step-text.ts";

/** Keeps the claims whose every quote stands in the text of the event that it names, and gives them its words. */
export function verified({ faults, cause }: Claims, textOf: (event: string) => string | undefined): Claims {
  const found = ({ event, text }: Quote): Quote | undefined => {
    const words = findQuote(textOf(event) ?? "", text);
    return words === undefined ? undefined : { event, text: words };
  };
  const quote = cause && found(cause.quote);
  return {
    faults: faults.flatMap((fault) => {
      const quotes = fault.quotes.flatMap((one) => found(one) ?? []);
      return quotes.length === fault.quotes.length ? { ...fault, quotes } : [];
    }),
    cause: cause && quote && { ...cause, quote },
  };
}

/** Every analysis looks the quotes up again, so whoever recomputes a report need not trust that it was done. */
export function borneOut(opinion: Opinion, { withId }: Run): Opinion {
  const textOf = (id: string): string | undefined => {
    const event = withId(id);
    return event && textOfStep(event);
  };
  if (!opinion.claims) return opinion;
  const claims = verified(opinion.claims, textOf);
  return {
    ...opinion,
    claims,
    droppedClaims: opinion.droppedClaims + countClaims(opinion.claims) - countClaims(claims),
  };
}

export const countClaims = ({ faults, cause }: Claims): number => faults.length + (cause ? 1 : 0);

export function reviewOf({ claims, ...reviewed }: Opinion, { steps }: Run, failure: Event | undefined): Review {
  return {
    ...reviewed,
    faults: claims?.faults.filter(needsAttention).length ?? null,
    isCurrent: reviewed.steps === steps.length && (!failure || reviewed.surface === failure.id),
  };
}
