export { LogCheck } from "./check-log.ts";
export { checkTrace, type FiledEntry, type HashedRecord, rootOf, standingSeals } from "./check-trace.ts";
export { ERASED, type RecordParts, recordHash, sha256 } from "./hash.ts";
export { keyChain } from "./key-chain.ts";
export { openSigned, readStatement, type Signer, signerOf, signStatement } from "./signing.ts";
export { Checkpoint, type Draft, Entry, type KeyEntry, SUBJECTS, subjectOf } from "./statements.ts";
