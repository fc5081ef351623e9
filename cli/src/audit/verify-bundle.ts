import { type BundleProblem, checkBundle, countRecords, readBundle, standInNotice } from "@headwater/audit";
import { type Recomputed, recompute } from "./recompute.ts";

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
  problems: BundleProblem[];
  notices: string[];
}

export function verifyBundle(text: string, name: string, pinned: string[]): Verification {
  const reading = readBundle(text, name);
  if ("problems" in reading)
    return { verified: false, pinnedKey: null, report: "not-checked", ...reading, notices: [] };
  const { bundle, page } = reading;
  const { keys, problems: changes } = checkBundle(bundle, page);
  // A report that was changed is worked out all the same, to say where.
  const again = changes.every(({ at }) => at === "/report") ? recompute(bundle, page) : undefined;
  const problems = [...changes, ...(again?.problems ?? [])];
  const pinnedKey = keys.findLast((key) => pinned.includes(key)) ?? null;
  if (pinned.length > 0 && pinnedKey === null) {
    const message =
      "The bundle's key is none that you pinned, and none of yours handed over to it. If it was exported before a rotation, pin the key of that time.";
    problems.push({ at: "/key", message });
  }
  const { project, run, event, time } = bundle.about;
  const { records, erased, standIns } = countRecords(bundle.traces);
  const notices = [...(again?.notices ?? []), ...(standIns > 0 ? [standInNotice(standIns)] : [])];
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
    problems,
    notices: verified ? notices : [],
  };
}
