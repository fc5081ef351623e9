// An agent with no root span makes one trace for each model call. Each call resends the replies of the earlier ones,
// so a digest of a reply, its *mark*, leads from the calls that resend it to the call that gave it.
import { append } from "../plumbing/group-by.ts";

/** What one record tells of a model call's place in its conversation. */
export interface CallMarks {
  /** The call is the root of its trace. Only such a trace is joined to others. */
  isRoot: boolean;
  gives: string[];
  /** `next` is a digest of what was said after that reply, where two conversations would differ in it. */
  resends: { mark: string; next?: string }[];
}

export const [GIVES, RESENDS] = [">", "<"];
const ROOT = "root";

/** As marks are stored. */
export function writeMarks({ isRoot, gives, resends }: CallMarks): string {
  const resent = resends.map(({ mark, next }) => RESENDS + mark + (next ? `/${next}` : ""));
  return [...(isRoot ? [ROOT] : []), ...gives.map((mark) => GIVES + mark), ...resent].join(" ");
}

function readMarks(written: string): Omit<CallMarks, "isRoot"> {
  const words = [...new Set(written.split(" "))];
  const after = (sign: string): string[] => words.flatMap((word) => (word.startsWith(sign) ? word.slice(1) : []));
  const resends = after(RESENDS).map((word) => word.split("/"));
  return { gives: after(GIVES), resends: resends.map(([mark, next]) => ({ mark, next })) };
}

export interface MarkedRecord {
  marks: string;
  start: bigint;
}

/** A trace, with the marks of all its records. */
export interface MarkedCall extends CallMarks {
  traceId: string;
  start: bigint;
}

/** A trace that names its run stays in that. */
export function markedCall(traceId: string, records: MarkedRecord[], namesRun: boolean): MarkedCall {
  const { gives, resends } = readMarks(records.map(({ marks }) => marks).join(" "));
  const [root] = records.filter(({ marks }) => marks.startsWith(ROOT)).sort((a, b) => Number(a.start - b.start));
  return { traceId, start: root?.start ?? 0n, isRoot: root !== undefined && !namesRun, gives, resends };
}

/** A reply that more calls resend is part of everybody's prompt. */
export const MOST_RESENDS = 500;

/**
 * For each call that goes on from another, the trace of its conversation's first call. A mark leads nowhere if two
 * calls gave it, as with a canned reply; if none did, as with an example in the prompt; or if two conversations go on
 * from it. `crowded` are marks that calls beyond these are known to spoil.
 */
export function firstCalls(calls: MarkedCall[], crowded = new Set<string>()): Map<string, string> {
  const givers = new Map<string, MarkedCall[]>();
  const sequels = new Map<string, (string | undefined)[]>();
  for (const call of calls) {
    for (const mark of call.gives) append(givers, mark, call);
    for (const { mark, next } of call.resends) append(sequels, mark, next);
  }
  const soleGiver = (mark: string): MarkedCall[] => {
    const found = givers.get(mark) ?? [];
    return found.length === 1 && !crowded.has(mark) && (sequels.get(mark)?.length ?? 0) <= MOST_RESENDS ? found : [];
  };
  const forks = (mark: string): boolean => new Set(sequels.get(mark)?.filter(Boolean)).size > 1;

  const firsts = new Map<string, string>();
  for (const call of calls.filter(({ isRoot }) => isRoot).sort(byStart)) {
    const links = call.resends
      .flatMap(({ mark }) => soleGiver(mark).map((giver) => ({ mark, giver })))
      .filter(({ giver }) => giver.isRoot && giver.start < call.start)
      .sort((a, b) => byStart(b.giver, a.giver));
    // An earlier reply stands in for one whose call is missing, but is no way round a fork.
    const link = links.find(({ mark, giver }) => giver === links[0].giver && !forks(mark));
    if (link) firsts.set(call.traceId, firsts.get(link.giver.traceId) ?? link.giver.traceId);
  }
  return firsts;
}

function byStart(a: MarkedCall, b: MarkedCall): number {
  return Number(a.start - b.start) || Number(a.traceId > b.traceId) - Number(a.traceId < b.traceId);
}
