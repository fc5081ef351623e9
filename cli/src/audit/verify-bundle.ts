import type { X509Certificate } from "node:crypto";
import {
  type Bundle,
  type BundleProblem,
  type Covered,
  checkBundle,
  countRecords,
  coverageOf,
  coveredCount,
  knownBreakNotice,
  readBundle,
  standInNotice,
} from "@headwater/audit";
import { checkBundleStamps } from "@headwater/audit/stamps";
import { type Recomputed, recompute } from "./recompute.ts";

export interface BundleTimes {
  /** Both are null unless a certificate that you pinned vouches for the stamp. */
  stamps: (Covered & { existedBy: string | null; authority: string | null })[];
  /** What no stamp covers, if anything. */
  unstamped: Covered | null;
}

interface TimeDemands {
  /** Of the time-stamping authorities that are trusted. */
  certificates?: X509Certificate[];
  /** Every record must have been stamped by then. */
  existedBy?: string;
}

export interface Verification {
  verified: boolean;
  /** What the file says of itself, if it can be read. */
  bundle?: {
    project: string;
    run: string;
    event: string | null;
    time: string;
    traces: number;
    records: number;
    erased: number;
    key: string;
  };
  /** The key of yours that signed it, or that handed over to the one that did. */
  pinnedKey: string | null;
  /** The report is worked out again only from records that have passed. */
  report: Recomputed["report"] | "not-checked";
  /** Null unless it is verified. */
  times: BundleTimes | null;
  problems: BundleProblem[];
  notices: string[];
}

export function verifyBundle(
  text: string,
  name: string,
  pinned: string[],
  { certificates = [], existedBy }: TimeDemands = {},
): Verification {
  const reading = readBundle(text, name);
  if ("problems" in reading)
    return { verified: false, pinnedKey: null, report: "not-checked", times: null, ...reading, notices: [] };
  const { bundle, page } = reading;
  const { keys, problems: changes } = checkBundle(bundle, page);
  // A report that was changed is worked out all the same, to say where.
  const again = changes.every(({ at }) => at === "/report") ? recompute(bundle, page) : undefined;
  const stamps = checkBundleStamps(bundle, keys, certificates);
  const problems = [...changes, ...stamps.problems, ...(again?.problems ?? [])];
  const pinnedKey = keys.findLast((key) => pinned.includes(key)) ?? null;
  if (pinned.length > 0 && pinnedKey === null) {
    const message =
      "The bundle's key is none that you pinned, and none of yours handed over to it. If it was exported before a rotation, pin the key of that time.";
    problems.push({ at: "/key", message });
  }
  const times = timesOf(bundle, certificates.length > 0 ? stamps.authorities : undefined);
  if (existedBy !== undefined && problems.length === 0) problems.push(...tooLate(times, existedBy));
  const { project, run, event, time, knownBreak } = bundle.about;
  const { records, erased, standIns } = countRecords(bundle.traces);
  const notices = [
    ...(knownBreak ? [knownBreakNotice(knownBreak)] : []),
    ...(again?.notices ?? []),
    ...(standIns > 0 ? [standInNotice(standIns)] : []),
  ];
  const verified = problems.length === 0;
  return {
    verified,
    bundle: {
      project,
      run,
      event,
      time,
      traces: bundle.traces.length,
      records,
      erased,
      key: bundle.key,
    },
    pinnedKey: verified ? pinnedKey : null,
    report: again?.report ?? "not-checked",
    times: verified ? times : null,
    problems,
    notices: verified ? notices : [],
  };
}

function timesOf(bundle: Bundle, trusted: string[] | undefined): BundleTimes {
  const { stamped, unstamped } = coverageOf(bundle);
  const stamps = (bundle.stamps ?? []).map(({ time }, at) => ({
    existedBy: trusted ? time : null,
    authority: trusted?.[at] ?? null,
    ...stamped[at],
  }));
  return { stamps, unstamped: unstamped.seals.length > 0 ? unstamped : null };
}

function tooLate({ stamps, unstamped }: BundleTimes, deadline: string): BundleProblem[] {
  const unproven = (covered: Covered, why: string): BundleProblem => ({
    at: "/stamps",
    message: `Nothing shows that ${coveredCount(covered)} existed by ${deadline}: ${why}.`,
  });
  if (stamps.length === 0 && !unstamped)
    return [
      { at: "/traces", message: `The bundle holds no record, so it shows nothing to have existed by ${deadline}.` },
    ];
  const late = stamps.filter(({ existedBy }) => existedBy === null || Date.parse(existedBy) > Date.parse(deadline));
  return [
    ...late.map((stamp) => unproven(stamp, `the time stamp is of ${stamp.existedBy ?? "no pinned authority"}`)),
    ...(unstamped ? [unproven(unstamped, "there is no time stamp")] : []),
  ];
}
