export { checkBundle } from "./bundle/check.ts";
export { checkSeals } from "./bundle/check-seals.ts";
export {
  type Bundle,
  type BundleProblem,
  type BundleRecord,
  type BundleStamp,
  type BundleTrace,
  countRecords,
  recordsOf,
} from "./bundle/format.ts";
export { PAGE_LAYOUT, renderPage } from "./bundle/page.ts";
export { readBundle } from "./bundle/read.ts";
export { type Covered, coverageOf, coveredCount, STAMP_LIMIT, waitWords } from "./bundle/stamp-coverage.ts";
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
export { ACKNOWLEDGE_BREAK, acknowledgementWords, KnownBreak, knownBreakIn, knownBreakNotice } from "./known-break.ts";
export { standInNotice } from "./log-notices.ts";
export { MerkleTree, merkleRoot } from "./merkle.ts";
export { openSigned, readStatement, type Signer, signerOf, signStatement } from "./signing.ts";
export {
  AnyEntry,
  Checkpoint,
  type Draft,
  Entry,
  fromLaterRelease,
  RULE_ACTIONS,
  readStamp,
  SUBJECTS,
  subjectOf,
} from "./statements.ts";
