// What a server needs of each run to follow a value from one run into another.

import { stepName } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import type { Run } from "../../link/run.ts";
import { excerptOf } from "../../link/values/value-edges.ts";
import { isStrong } from "../../read/edge.ts";
import { type Event, hasRealTime } from "../../read/event.ts";

export interface Source {
  event: string;
  step?: number;
  name: string;
  /** It read a resource at a known time, so another run may have written that. */
  reads: boolean;
  /** What was taken from it. */
  values: { text: string; excerpt?: string }[];
}

/** The step's own values, and the steps that it drew on. A step that reads something is a source to itself. */
export function sourcesOf({ uses }: Run, step: Event): { values: string[]; sources: Source[] } {
  const own = uses[step.index].filter(({ value }) => value.type !== "passage");
  const causes = step.causes.filter((edge) => isStrong(edge) && edge.kind !== "requested").map(({ from }) => from);
  const sources = unique([...own.map(({ origin }) => origin?.event), ...causes, step]).map((source) => ({
    event: source.id,
    step: source.step,
    name: stepName(source),
    reads: source.reads !== undefined && hasRealTime(source),
    values: own.flatMap(({ value, origin }) =>
      origin?.event === source ? { text: value.text, excerpt: excerptOf(origin) } : [],
    ),
  }));
  return { values: own.map(({ value }) => value.text), sources };
}
