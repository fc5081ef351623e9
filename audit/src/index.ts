export { checkBundle } from "./bundle/check.ts";
export { checkSeals } from "./bundle/check-seals.ts";
export {
  type Bundle,
  type BundleProblem,
  type BundleRecord,
  type BundleTrace,
  countRecords,
  recordsOf,
} from "./bundle/format.ts";
export { PAGE_LAYOUT, renderPage } from "./bundle/page.ts";
export { readBundle } from "./bundle/read.ts";
export { pointerTo } from "./bundle/strict-json.ts";
export { type Contents, writeBundle } from "./bundle/write.ts";
export { checkErasures, hasExpired, isRecentErasure, SHORTEST_RETENTION_MS } from "./check-erasures.ts";
export { LogCheck } from "./check-log.ts";
export { checkTrace, type FiledEntry, type HashedRecord, rootOf, standingSeals } from "./check-trace.ts";
export {
  contentHash,
  ERASED,
  isStandIn,
  originalDigest,
  type RecordParts,
  recordHash,
  STAND_IN_MARK,
  sha256,
} from "./hash.ts";
export { keyChain, unacceptedHandover } from "./key-chain.ts";
export { standInNotice } from "./log-notices.ts";
export { openSigned, readStatement, type Signer, signerOf, signStatement } from "./signing.ts";
export {
  AnyEntry,
  Checkpoint,
  type Draft,
  Entry,
  fromLaterRelease,
  RULE_ACTIONS,
  SUBJECTS,
  subjectOf,
} from "./statements.ts";
