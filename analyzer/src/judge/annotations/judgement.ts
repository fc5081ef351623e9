import type { Annotation } from "@headwater/model";
import type { Event } from "../../read/event.ts";

export interface NamedCause {
  event: Event;
  annotation: Annotation;
}

/** What people last said of a run's outcome. */
export interface Judgement {
  outcome?: "failed" | "good";
  cause?: NamedCause;
}

/** The latest verdict wins. To name a cause is to say that the run failed, and to call it good withdraws the cause. */
export function judgementOf(annotations: Annotation[], events: Event[]): Judgement {
  let judgement: Judgement = {};
  for (const annotation of annotations) {
    const event = annotation.cause && events.find(({ id }) => id === annotation.event);
    if (event) judgement = { outcome: "failed", cause: { event, annotation } };
    else if (annotation.event !== undefined) continue;
    else if (annotation.score === 0) judgement = { ...judgement, outcome: "failed" };
    else if (annotation.score === 1) judgement = { outcome: "good" };
  }
  return judgement;
}
