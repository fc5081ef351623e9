// How much of a run can be seen. No verdict rests on the absence of something that may only be out of sight.
import { ATTR, type ErasureLoss } from "@headwater/model";
import { type Event, isAction, isFromSdk } from "../../read/event.ts";
import { lostToErasure } from "../../read/events/erasures.ts";

/** Erasure may have taken even a step's name and scopes. Where content was hashed or not captured, those are trusted. */
export type Sight = "whole" | "hashed" | "uncaptured" | "erased";

export function sightOf(event: Event, loss: ErasureLoss | undefined): Sight {
  if (loss && (lostToErasure(event.span) || event.folded?.some(lostToErasure) || restsOnOthers(event))) return "erased";
  const capture = event.span.attributes[ATTR.capture];
  if (capture === "hashed") return "hashed";
  // Our own SDK records every argument, so there an absent one was never passed.
  const lacksArguments = event.kind === "tool" && event.input === undefined && !isFromSdk(event);
  return capture === "none" || lacksArguments ? "uncaptured" : "whole";
}

/** Other records tell what an undeclared call was: the request for it, its result, and its tool's annotations. */
function restsOnOthers(event: Event): boolean {
  const isDeclared = event.details?.effect !== undefined || isFromSdk(event);
  return event.inferred?.includes("event") || (isAction(event) && !isDeclared);
}
