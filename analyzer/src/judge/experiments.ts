// A result travels as a log record, as an opinion does, so that the analyzer itself asks no model.
import {
  bareLog,
  CALLER_ATTRIBUTE,
  EXPERIMENT,
  isExperiment,
  StoredExperiment,
  type TraceRecord,
  UNVERIFIED_FILE,
  unwrapJson,
} from "@headwater/model";
import { compare } from "../common/collections.ts";

/** All of it but its time is content, which an erasure takes. */
export function experimentRecord({ at, by, ...content }: StoredExperiment, traceId: string): TraceRecord {
  return {
    ...bareLog(traceId, at),
    name: EXPERIMENT,
    attributes: { [CALLER_ATTRIBUTE]: by },
    body: JSON.stringify(content),
  };
}

/** Oldest first, and each once however often it was delivered. */
export function readExperiments(notes: TraceRecord[]): { experiments: StoredExperiment[]; erased: number } {
  const byId = new Map<string, StoredExperiment>();
  const erased = new Set<string>();
  for (const { start, attributes, body } of notes.filter(isExperiment)) {
    const stored = StoredExperiment.safeParse({
      ...(unwrapJson(body ?? null) as object),
      at: start,
      by: attributes[CALLER_ATTRIBUTE] ?? UNVERIFIED_FILE,
    }).data;
    if (stored) byId.set(stored.id, stored);
    else erased.add(start);
  }
  const experiments = [...byId.values()].sort((a, b) => compare(BigInt(a.at), BigInt(b.at)) || compare(a.id, b.id));
  return { experiments, erased: erased.size };
}
