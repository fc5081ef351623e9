import { groupBy, oneLine } from "@headwater/model";
import { flatMap } from "../../../common/collections.ts";
import { firstToState } from "../../../judge/values/first-to-state.ts";
import { valuesInText } from "../../../link/values/values-in-text.ts";
import { type Event, isAction, isRequest } from "../../../read/event.ts";
import { textOf } from "../../../read/payloads.ts";
import type { Signal } from "./signal.ts";

/** "Keep this one and cancel the other": the one that is named need not be the one that is meant. */
const SETS_APART = /\b(?:others?|another|keep|except|instead|besides|apart from|all|rest|like|same as|similar)\b/i;

/** The person named one thing, and the agent acted on another of its kind that some result happened to list. */
export const wrongArgument: Signal = function* (failure) {
  const { candidates, uses, upstream } = failure;
  const everNamed = new Set<string>();
  const lastNamed = new Map<string, { asked: string[]; request: Event }>();
  const changed = new Set(
    flatMap(candidates, (event) => (event.effect ? uses[event.index] : [])).map(({ value }) => bare(value.text)),
  );
  for (const event of candidates) {
    if (isRequest(event)) {
      const identifiers = valuesInText(textOf(event.input)).flatMap(({ type, text }) =>
        type === "identifier" ? text : [],
      );
      for (const [shape, asked] of groupBy(identifiers, shapeOf)) lastNamed.set(shape, { asked, request: event });
      for (const identifier of identifiers) everNamed.add(bare(identifier));
    }
    if (lastNamed.size === 0 || !isAction(event) || !(event.effect || upstream.has(event))) continue;

    const own = uses[event.index].filter(({ whole, value }) => whole && value.type === "identifier");
    for (const use of own) {
      const { value, origin } = use;
      const named = lastNamed.get(shapeOf(value.text));
      if (named?.asked.length !== 1 || origin?.event.kind !== "tool" || everNamed.has(bare(value.text))) continue;
      if (SETS_APART.test(textOf(named.request.input))) continue;
      const [asked] = named.asked;
      // With both in hand it is relating the two. If it also changed the one asked for, it may have had cause to do more.
      if (own.some((other) => bare(other.value.text) === bare(asked))) continue;
      yield {
        event: firstToState(failure, use, origin.event, event),
        strength: (event.effect ? 1 : 0.7) * (changed.has(bare(asked)) ? 0.5 : 1),
        isProof: event.effect !== undefined && !changed.has(bare(asked)),
        reason: `the agent used ${oneLine(value.text, 60)}, though step ${named.request.step} had asked about ${oneLine(asked, 60)}`,
        class: "specification",
        evidence: [named.request, event],
      };
    }
  }
};

function bare(identifier: string): string {
  return identifier.replace(/^#/, "").toLowerCase();
}

/** `ORD-1234` and `ord-5678` are of one kind. */
function shapeOf(identifier: string): string {
  return bare(identifier).replace(/\d+/g, "0");
}
