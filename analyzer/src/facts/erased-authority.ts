import type { ErasureLoss, StepFacts } from "@headwater/model";
import type { Standing } from "../authority/standing.ts";
import { lostRecords } from "../events/erasures.ts";

/** What an erased record could overturn is unknown. */
export function doubtedAfterErasure(
  effect: StepFacts["effect"],
  standing: Standing | undefined,
  loss: ErasureLoss | undefined,
): StepFacts["effect"] {
  if (!effect || !loss) return effect;
  // Whatever decision or lease is left, a later one may be gone.
  if (lostRecords(loss)) return { ...effect, permission: "unknown", approval: "unknown", approvedBy: undefined };
  // A decision is structure. But a contract may go by an effect's arguments, and consent may be in a message.
  const wentByContent = !standing?.asked && standing?.contract.humanDecisions?.length;
  return wentByContent ? { ...effect, approval: "unknown" } : effect;
}
