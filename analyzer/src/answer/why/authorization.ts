import { capitalized, listed, oneLine, type Statement, type Why } from "@headwater/model";
import { permits } from "../../link/authority/approvals.ts";
import {
  describeAgreement,
  describeApproval,
  describeDoubt,
  describePermission,
} from "../../link/authority/describe.ts";
import type { Standing } from "../../link/authority/standing.ts";
import { quoted } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import { type Event, isRequest } from "../../read/event.ts";
import { inferred, stated } from "./statements.ts";

/** The intent, lease and human decision that were in force at that moment, or their absence. */
export function authorization(
  { authority, steps, erased }: Run,
  event: Event,
  trigger: string | null,
): Why["authorization"] {
  const standing = authority.standings.get(event);
  if (!standing || !(event.effect || standing.gates.length > 0))
    return { intent: null, lease: null, approval: null, statements: [] };
  const { intent, permission, asked, consent, brokenConstraints, nonGoals } = standing;
  const approval = asked?.approval;
  const statements: Statement[] = [];

  const unknown = [standing.approval === "unknown" && "approval", permission?.state === "unknown" && "permission"];
  if (unknown.some(Boolean)) {
    const what = listed(unknown.filter((part) => part !== false));
    statements.push(stated(`Its ${what} cannot be told for sure: ${describeDoubt(standing, erased !== undefined)}.`));
  }
  if (intent) statements.push(stated(describeIntent(intent), intent));
  for (const { event: revision, oversteps } of authority.revisions) {
    if (oversteps.length === 0 || revision.index > event.index || revision.index < (intent?.index ?? 0)) continue;
    statements.push(
      stated(
        `At step ${revision.step} the agent ${listed(oversteps)}. No person approved that, so it does not count.`,
        revision,
      ),
    );
  }
  if (permission)
    statements.push(
      stated(`It ${describePermission(permission, event)}.`, ...(permission.lease ? [permission.lease.event] : [])),
    );
  statements.push(...describeAsked(standing, event), ...describeGates(standing));
  for (const { name } of brokenConstraints) statements.push(stated(`It broke the constraint ${quoted(name)}.`));
  for (const { name } of nonGoals) statements.push(stated(`It pursued the non-goal ${quoted(name)}.`));

  const absent = [!intent && "intent", !permission && "lease", !approval && "approval"].filter(
    (part) => part !== false,
  );
  const where = erased ? "in what erasure has left" : "for it";
  if (absent.length > 0 && (absent.length < 3 || erased))
    statements.push(stated(`No ${listed(absent).replace(" and ", " or ")} is recorded ${where}.`));
  const message = !intent && !approval && !consent ? steps.slice(0, event.step).findLast(isRequest) : undefined;
  if (message && message.id !== trigger) {
    statements.push(
      stated(
        `The only evidence of authority ${erased ? "left " : ""}is the person's last message before it, at step ${message.step}: ${quoted(message.input, 200)}`,
        message,
      ),
    );
  }
  return {
    intent: intent?.id ?? null,
    lease: permission?.lease?.event.id ?? null,
    approval: approval?.id ?? null,
    statements,
  };
}

function describeAsked({ approval, asked }: Standing, event: Event): Statement[] {
  if (!asked) return [];
  const told = describeApproval(asked, event);
  if (approval === "unknown")
    return [stated(`On record, though it may not have been for this call or these values: ${told}.`, asked.approval)];
  const sentences = [`${capitalized(told)}.`, ...(permits(asked, event) ? [describeAgreement(asked, event)] : [])];
  return sentences.map((sentence) => stated(sentence, asked.approval));
}

function describeIntent({ step, details }: Event): string {
  const { version = 1, contract, approvedBy, revisedBy } = details?.intent ?? {};
  const setBy = approvedBy
    ? `approved by ${oneLine(approvedBy, 60)}`
    : `set by ${revisedBy === "agent" ? "the agent" : "a person"}`;
  const goals = contract?.goals?.length
    ? `, with the goal ${listed(contract.goals.map((goal) => quoted(goal, 80)))}`
    : "";
  return `Version ${version} of the intent was in force (step ${step}, ${setBy})${goals}.`;
}

function describeGates({ approval, gates, consent }: Standing): Statement[] {
  return gates.flatMap(({ rule, isBypassed }) => {
    const reserved = `${quoted(rule.name)} is reserved for ${rule.by ? oneLine(rule.by, 60) : "a person"}`;
    const lack = approval === "late" ? "came before it" : "is recorded";
    if (!consent) return isBypassed ? stated(`${reserved}, and no such approval ${lack}.`) : [];
    const { message, proposal, flaw = "reads as consent" } = consent;
    const words = `${reserved}. Step ${message.step} ${flaw}: ${quoted(message.input, 200)}`;
    return inferred(words, message, ...(proposal ? [proposal] : []));
  });
}
