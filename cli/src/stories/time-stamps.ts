import { type Covered, coveredCount, STAMP_LIMIT, waitWords } from "@headwater/audit";
import type { LogStampSummary } from "@headwater/audit/stamps";
import { lasting, listed, plural } from "@headwater/model";
import type { BundleTimes } from "../audit/verify-bundle.ts";
import { indented, type Line } from "../terminal/story.ts";

const MOST_STAMPS = 10;
const MOST_SEALS = 3;
const PIN = "Give the authority's certificate with --tsa-cert.";

export function bundleStampLines({ stamps, unstamped }: BundleTimes): Line[] {
  if (stamps.length === 0)
    return [
      indented("The run was not yet time-stamped when it was exported, so its times are the signer's word.", "doubt"),
    ];
  const isWhole = stamps.length === 1 && !unstamped;
  const proven = stamps.slice(0, MOST_STAMPS).flatMap(({ existedBy, authority, ...covered }) => {
    if (existedBy === null) return [];
    const which = isWhole
      ? `The run's ${coveredCount(covered)}`
      : `${coveredCount(covered)}, under ${sealWords(covered)},`;
    return [
      indented(`${which} existed by ${existedBy}, says "${authority}".`, "strong"),
      indented(waitWords(existedBy, covered)),
    ];
  });
  const later = unstamped
    ? [indented(`NOT stamped: ${coveredCount(unstamped)}, under ${sealWords(unstamped)}.`, "doubt")]
    : [];
  if (proven.length === 0) {
    const unpinned = `The bundle has ${plural(stamps.length, "time stamp")}, which anyone could have made, so no time is claimed. ${PIN}`;
    return [indented(unpinned, "doubt"), ...later];
  }
  const rest = stamps.length > MOST_STAMPS ? [indented(`--json lists all ${stamps.length} stamps.`, "quiet")] : [];
  return [
    ...proven,
    ...rest,
    ...later,
    indented(`${STAMP_LIMIT} Revocation of certificates was not checked.`, "doubt"),
  ];
}

function sealWords({ seals }: Covered): string {
  const named = seals.slice(0, MOST_SEALS).map(({ trace, part }) => `seal ${part} of trace ${trace}`);
  return listed(seals.length > MOST_SEALS ? [...named, `${seals.length - MOST_SEALS} more that --json lists`] : named);
}

export function logStampLines({ count, unstamped, times }: LogStampSummary): Line[] {
  if (count === 0) return [];
  const fit = `Time stamps that fit the log: ${count}. Entries that have none yet: ${unstamped}.`;
  if (!times) return [indented(fit), indented(`Anyone could have made them, so no time is claimed. ${PIN}`, "doubt")];
  return [
    indented(fit),
    indented(`The first is of ${times.first}, and the last of ${times.last}.`),
    indented(
      `The longest that an entry waited for its stamp is ${lasting(times.longestWaitMs)}. Until then, whoever holds the key could have rewritten it.`,
    ),
  ];
}
