import { listed, oneLine, type Statement, stepName, type Why } from "@headwater/model";
import { type Asked, permits } from "../authority/approvals.ts";
import { describeAgreement, describeApproval, describePermission } from "../authority/describe.ts";
import type { Standing } from "../authority/standing.ts";
import { lostRecords } from "../events/erasures.ts";
import { type Event, isRequest } from "../events/event.ts";
import { quoted } from "../phrases.ts";
import type { Run } from "../run.ts";
import { inferred, stated } from "./statements.ts";

const MAY_BE_ERASED =
  "This cannot be told for sure: whole records were erased, and an approval, a refusal, a lease or an intent may have been among them.";

/** The intent, lease and human decision that were in force at that moment, or their absence. */
export function authorization({ authority, steps, erased }: Run, event: Event): Why["authorization"] {
  const standing = authority.standings.get(event);
  if (!standing || !(event.effect || standing.gates.length > 0))
    return { intent: null, lease: null, approval: null, statements: [] };
  const { intent, permission, asked, gates, brokenConstraints, nonGoals } = standing;
  const approval = asked?.approval;
  const statements: Statement[] = [];

  if (lostRecords(erased)) statements.push(stated(MAY_BE_ERASED));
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
  if (asked) statements.push(...describeAsked(asked, event));
  statements.push(...gates.flatMap(describeGate));
  for (const { name } of brokenConstraints) statements.push(stated(`It broke the constraint ${quoted(name)}.`));
  for (const { name } of nonGoals) statements.push(stated(`It pursued the non-goal ${quoted(name)}.`));

  const absent = [!intent && "intent", !permission && "lease", !approval && "approval"].filter(
    (part) => part !== false,
  );
  const where = lostRecords(erased) ? "in what erasure has left" : "for it";
  if (absent.length > 0) statements.push(stated(`No ${listed(absent).replace(" and ", " or ")} is recorded ${where}.`));
  const message =
    !intent && !approval && !gates.some(({ passedBy }) => passedBy)
      ? steps.slice(0, event.step).findLast(isRequest)
      : undefined;
  if (message) {
    statements.push(
      stated(
        `The only evidence ${erased ? "left " : ""}is the person's last message before it, at step ${message.step}: ${quoted(message.input, 200)}`,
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

function describeAsked(asked: Asked, event: Event): Statement[] {
  const { approval } = asked;
  return [
    stated(`Approval was asked for at ${stepName(approval)}, and ${describeApproval(asked, event)}.`, approval),
    ...(permits(asked, event) ? [stated(describeAgreement(asked, event), approval)] : []),
  ];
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

function describeGate({ rule, passedBy }: Standing["gates"][number]): Statement | [] {
  const reserved = `${quoted(rule.name)} is reserved for ${rule.by ? oneLine(rule.by, 60) : "a person"}`;
  if (!passedBy) return stated(`${reserved}, and no such approval is recorded.`);
  return isRequest(passedBy)
    ? inferred(`${reserved}. Step ${passedBy.step} reads as consent: ${quoted(passedBy.input)}`, passedBy)
    : [];
}
