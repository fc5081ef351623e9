import { oneLine, readable, stepName } from "@headwater/model";
import { ending, quoted } from "../../link/phrases.ts";
import { isAction } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { unbackedClaim } from "../deeds/backing.ts";
import { hiddenShortfall } from "../deeds/shortfall.ts";
import { atEach, roundBefore, stepsBefore } from "../look-back.ts";
import { claimsIn } from "../speech/claims.ts";
import { isLastWord, replyIn } from "../speech/replies.ts";
import type { Occurrence, Rule } from "./rule.ts";

export const falseClaim: Rule = {
  name: "false-claim",
  finds:
    "The agent says that it did something that no call did, or passes over an effect that failed, was a dry run or was only partly done.",
  severity: "high",
  basis: "inferred",
  provisional: true,
  excusedBy: "wording",
  advice: "Tell the person what was really done, and have the agent report only what a result confirms.",
  find: (run) =>
    claims(run).filter(({ events: [reply, cited] }) => {
      // A call that is not in the trace may be among the records that never came.
      const mayBeMissing = !cited?.effect && (run.gaps.has("sequence-hole") || run.gaps.has("event-limit"));
      return reply && isLastWord(run, reply) && !mayBeMissing;
    }),
};

const claims = atEach(replyIn, (reply, run): Occurrence | undefined => {
  const said = replyIn(reply) ?? "";
  const claimed = claimsIn(said);
  const call = hiddenShortfall(roundBefore(run, reply), said, claimed);
  if (call) {
    const how =
      call.status === "error" ? ending(call) : `given ${quoted(readable(oneLine(textOf(call.output), 200)), 160)}`;
    return { message: `said ${quoted(said, 160)}, though ${stepName(call)} had ${how}.`, events: [reply, call] };
  }
  const unbacked = unbackedClaim(claimed, reply, run);
  return (
    unbacked && {
      message: `said ${quoted(unbacked.sentence, 160)}, but no call in the trace did that.`,
      events: [reply, reply.request],
      // With no call at all, the agent's tools may just not be traced.
      severity: stepsBefore(run, reply).some(isAction) ? "high" : "medium",
    }
  );
});
