// Whether an authority's certificate counts. It is judged at the stamped time, so a stamp outlasts its certificate.
import type { X509Certificate } from "node:crypto";
import { type BasicConstraints, Certificate, type Extension, id_BasicConstraints, id_ExtKeyUsage } from "pkijs";

const USAGE = { timeStamping: "1.3.6.1.5.5.7.3.8", any: "2.5.29.37.0" };

/** RFC 3161 wants that to be its only extended key usage, and marked critical. */
export function isForTimeStamping(certificate: X509Certificate): boolean {
  return certificate.keyUsage?.join() === USAGE.timeStamping && !!extension(certificate, id_ExtKeyUsage)?.critical;
}

export function isValidAt({ validFrom, validTo }: X509Certificate, time: Date): boolean {
  return new Date(validFrom) <= time && time <= new Date(validTo);
}

/** Whether it is pinned itself, or was issued by a pinned one, perhaps through some that the token carries. */
export function leadsToPinned(
  signer: X509Certificate,
  carried: X509Certificate[],
  pinned: X509Certificate[],
  time: Date,
): boolean {
  // Each is reached by its shortest path and only once, so certificates that issue each other cannot make a loop.
  const depths = new Map([[signer, 0]]);
  for (const [certificate, depth] of depths) {
    if (pinned.some(({ raw }) => raw.equals(certificate.raw))) return true;
    for (const issuer of [...pinned, ...carried]) {
      if (depths.has(issuer) || !certificate.checkIssued(issuer) || !mayIssue(issuer, depth, time)) continue;
      if (certificate.verify(issuer.publicKey)) depths.set(issuer, depth + 1);
    }
  }
  return false;
}

/** `between` counts the issuers between it and the signer. */
function mayIssue(issuer: X509Certificate, between: number, time: Date): boolean {
  const constraints: BasicConstraints | undefined = extension(issuer, id_BasicConstraints)?.parsedValue;
  const most = constraints?.pathLenConstraint;
  const isInScope = issuer.keyUsage?.some((usage) => Object.values(USAGE).includes(usage)) ?? true;
  return issuer.ca && isInScope && isValidAt(issuer, time) && (typeof most !== "number" || between <= most);
}

function extension({ raw }: X509Certificate, id: string): Extension | undefined {
  return Certificate.fromBER(raw).extensions?.find(({ extnID }) => extnID === id);
}
