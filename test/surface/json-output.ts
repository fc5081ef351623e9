// What `--json` prints where no route gives the same: `audit check`, `audit verify`, `blame --judge`, `dead-letters`.
export type { StoreCheck as AuditCheck } from "../../cli/src/audit/check-store.ts";
export type { Verification as AuditVerify } from "../../cli/src/audit/verify-bundle.ts";
export type { Opinion as BlameJudge } from "../../cli/src/commands/blame.ts";
export type { DeadLetter } from "../../server/src/pipeline/kafka/dead-letters.ts";
