// An agent with no root span makes one trace for each model call. Each call resends the replies of the earlier ones,
// so a digest of a reply, its *mark*, leads from the calls that resend it to the call that gave it.
import { append } from "../plumbing/group-by.ts";

/** What one record tells of a model call's place in its conversation. */
export interface CallMarks {
  /** The call is the root of its trace. Only such a trace is joined to others. */
  isRoot: boolean;
  gives: string[];
  resends: Resend[];
}

export interface Resend {
  mark: string;
  /** Digests of what was said after that reply, by the number of turns that each covers. */
  next?: Record<string, string>;
}

export const [GIVES, RESENDS] = [">", "<"];
const ROOT = "root";

/** As marks are stored. */
export function writeMarks({ isRoot, gives, resends }: CallMarks): string {
  const resent = resends.map(({ mark, next = {} }) =>
    [RESENDS + mark, ...Object.entries(next).map((entry) => entry.join(":"))].join("/"),
  );
  return [...(isRoot ? [ROOT] : []), ...gives.map((mark) => GIVES + mark), ...resent].join(" ");
}

function readMarks(written: string): Omit<CallMarks, "isRoot"> {
  const words = [...new Set(written.split(" "))];
  const after = (sign: string): string[] => words.flatMap((word) => (word.startsWith(sign) ? word.slice(1) : []));
  const resends = after(RESENDS).map((word) => {
    const [mark, ...next] = word.split("/");
    return { mark, next: Object.fromEntries(next.map((entry) => entry.split(":"))) };
  });
  return { gives: after(GIVES), resends };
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
  const read = readMarks(records.map(({ marks }) => marks).join(" "));
  const [root] = records.filter(({ marks }) => marks.startsWith(ROOT)).sort((a, b) => Number(a.start - b.start));
  return { traceId, start: root?.start ?? 0n, isRoot: root !== undefined && !namesRun, ...read };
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
  const resenders = new Map<string, MarkedCall[]>();
  for (const call of calls) {
    for (const mark of call.gives) append(givers, mark, call);
    for (const { mark } of call.resends) append(resenders, mark, call);
  }
  const soleGiver = (mark: string): MarkedCall[] => {
    const found = givers.get(mark) ?? [];
    return found.length === 1 && !crowded.has(mark) && (resenders.get(mark)?.length ?? 0) <= MOST_RESENDS ? found : [];
  };
  // An earlier reply stands in for one whose call is missing, but is no way round a fork.
  const nearestLinks = (call: MarkedCall): Link[] =>
    call.resends
      .flatMap((resend) => soleGiver(resend.mark).map((giver) => ({ ...resend, giver, call })))
      .filter(({ giver }) => giver.isRoot && giver.start < call.start)
      .sort((a, b) => byStart(b.giver, a.giver))
      .filter(({ giver }, _, [nearest]) => giver === nearest.giver);
  const links = calls
    .filter(({ isRoot }) => isRoot)
    .sort(byStart)
    .flatMap(nearestLinks);

  const continued = new Set(links.map(({ giver }) => giver));
  const sequels = new Map<string, Set<string>>();
  const note = (place: string, sequel: string): unknown =>
    sequels.set(place, (sequels.get(place) ?? new Set<string>()).add(sequel));
  for (const link of links) {
    for (const [turns, digest] of Object.entries(link.next ?? {})) note(`${link.mark} ${turns}`, digest);
    // Of two calls that were sent the same, one may be a retry. It is not if both were gone on from.
    if (continued.has(link.call)) note(placeOf(link), link.call.traceId);
  }
  const forks = (link: Link): boolean =>
    [placeOf(link), ...Object.keys(link.next ?? {}).map((turns) => `${link.mark} ${turns}`)].some(
      (place) => (sequels.get(place)?.size ?? 0) > 1,
    );

  const firsts = new Map<string, string>();
  for (const { call, giver } of links.filter((link) => !forks(link)))
    firsts.set(call.traceId, firsts.get(giver.traceId) ?? giver.traceId);
  return firsts;
}

interface Link extends Resend {
  call: MarkedCall;
  giver: MarkedCall;
}

const placeOf = ({ mark, next = {} }: Link): string => `${mark} after ${Object.keys(next)}`;

function byStart(a: MarkedCall, b: MarkedCall): number {
  return Number(a.start - b.start) || Number(a.traceId > b.traceId) - Number(a.traceId < b.traceId);
}
