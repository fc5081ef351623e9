import type { X509Certificate } from "node:crypto";
import type { Bundle, BundleProblem, BundleStamp } from "../bundle/format.ts";
import { sealsByPlace } from "../bundle/stamp-coverage.ts";
import { sha256 } from "../hash.ts";
import { rootOfPath } from "../merkle.ts";
import { openSigned } from "../signing.ts";
import { StampedCheckpoint } from "../statements.ts";
import { checkToken, StampError } from "./token.ts";

/**
 * Checks each stamp, from the authority's signature down to the seals that it is said to cover. `keys` are those that
 * have held office. It gives each stamp's authority.
 */
export function checkBundleStamps(
  { stamps = [], traces, about }: Bundle,
  keys: string[],
  pinned: X509Certificate[],
): { authorities: string[]; problems: BundleProblem[] } {
  const waiting = sealsByPlace(traces);
  const [authorities, problems]: [string[], BundleProblem[]] = [[], []];

  function check(stamp: BundleStamp, fault: (part: string, words: string) => void): void {
    const checkpoint = openSigned(StampedCheckpoint, stamp.checkpoint);
    if (!checkpoint || checkpoint.project !== about.project || !keys.includes(checkpoint.key)) {
      fault("checkpoint", "has a checkpoint that was changed, or that no key of this project signed");
      return;
    }
    const { from, size, root } = checkpoint;
    for (const [at, { sequence, path }] of stamp.seals.entries()) {
      const [seal, rival] = waiting.get(sequence) ?? [];
      waiting.delete(sequence);
      if (!seal) fault(`seals/${at}`, `names entry ${sequence}, which is no seal of these records, or is named twice`);
      else if (rival) fault(`seals/${at}`, `names entry ${sequence}, and more than one seal claims to be that entry`);
      else if (rootOfPath(sha256(seal.statement), sequence - from, size - from, path) !== root)
        fault(`seals/${at}`, `does not cover the seal in entry ${sequence}: its path leads to another root`);
    }
    try {
      const { time, authority } = checkToken(stamp.token, stamp.checkpoint.statement, pinned);
      authorities.push(authority);
      if (time !== stamp.time) fault("time", "is listed with another time than the authority signed");
    } catch (error) {
      if (!(error instanceof StampError)) throw error;
      fault("token", error.message);
    }
  }

  for (const [at, stamp] of stamps.entries())
    check(stamp, (part, words) => {
      problems.push({ at: `/stamps/${at}/${part}`, message: `Time stamp ${at + 1} ${words}.` });
    });
  return { authorities, problems };
}
