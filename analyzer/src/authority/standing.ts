import { type Contract, groupBy, type Policy } from "@headwater/model";
import { type Event, isAction } from "../events/event.ts";
import { inferredLink, type Link, protocolLink } from "../graph/link.ts";
import { fits } from "../patterns.ts";
import { Approvals, type Asked, permits } from "./approvals.ts";
import { type LeaseStanding, Leases } from "./leases.ts";
import { type Revision, readRevision, underPolicy } from "./revisions.ts";
import { type CheckableRule, checkable, RuleMatcher } from "./rules.ts";

/** How one action stood against the contract that was in force. */
export interface Standing {
  contract: Contract;
  intent?: Event;
  nonGoals: CheckableRule[];
  brokenConstraints: CheckableRule[];
  /** The decisions reserved for a human that it took. */
  gates: Gate[];
  /** The approval that names it, whatever the decision. */
  asked?: Asked;
  /** For an effect, in a run that has leases or a contract with scopes. */
  permission?: { scope: string; state: LeaseStanding["state"] | "standing" | "missing"; lease?: LeaseStanding };
}

interface Gate {
  rule: CheckableRule;
  /** An approval, or in a plain chat, the person's "yes". */
  passedBy?: Event;
}

export interface Authority {
  standings: Map<Event, Standing>;
  revisions: Revision[];
  recordsApprovals: boolean;
}

export function isUnauthorized({ permission }: Standing): boolean {
  return permission !== undefined && permission.state !== "live" && permission.state !== "standing";
}

/** Judges each action, and links it to what permitted it. */
export function readAuthority(events: Event[], links: Link[], policy: Policy | undefined): Authority {
  const authority: Authority = {
    standings: new Map(),
    revisions: [],
    recordsApprovals: events.some((event) => event.kind === "approval"),
  };
  const usesLeases = events.some((event) => event.kind === "lease");
  const confirmations = new Set(links.filter((link) => link.relation === "confirms").map((link) => link.to));
  const declared = groupBy(
    links.filter(({ from, basis }) => basis === "declared" && from.kind === "approval"),
    (link) => link.to,
  );
  const [leases, approvals, matcher] = [new Leases(), new Approvals(), new RuleMatcher()];
  let intent: Event | undefined;
  let contract = underPolicy(undefined, policy);

  for (const event of events) {
    if (event.kind === "lease") leases.note(event);
    if (event.kind === "approval") approvals.note(event);
    if (event.kind === "intent") {
      const revision = readRevision(event, intent?.details?.intent?.contract);
      authority.revisions.push(revision);
      // A version that carries no contract changes none.
      if (revision.oversteps.length === 0 && (event.details?.intent?.contract || !intent))
        [intent, contract] = [event, underPolicy(event.details?.intent?.contract, policy)];
    }
    if (!isAction(event)) continue;

    const scope = event.details?.effect?.scope ?? event.name;
    const reserved = matcher.matching(contract.humanDecisions, event);
    const linked = declared.get(event)?.map((link) => link.from) ?? [];
    const taken =
      event.effect || reserved.length > 0
        ? approvals.take(event, [event.name, scope, ...reserved.map(({ name }) => name)], linked)
        : undefined;
    // Where the contract says which calls of a tool need approval, a refusal does not forbid the others.
    const isExempt =
      reserved.length === 0 &&
      linked.length === 0 &&
      checkable(contract.humanDecisions).some(({ when }) => fits(when.tool ?? [], event.name));
    const asked = taken && isExempt && !permits(taken, event) ? undefined : taken;
    const approved = asked && permits(asked, event) ? asked.approval : undefined;
    // Where an agent records its approvals, a "yes" in the chat is not one.
    const confirmed =
      !authority.recordsApprovals && event.request && confirmations.has(event.request) ? event.request : undefined;
    const gates = reserved.map((rule): Gate => {
      const decider = approved?.details?.approval?.by ?? confirmed?.actor;
      return {
        rule,
        passedBy: rule.by === undefined || fits(rule.by, decider ?? "") ? (approved ?? confirmed) : undefined,
      };
    });
    const lease = event.effect && leases.covering(event, scope);
    const isStanding = lease?.state !== "live" && contract.authority !== undefined && fits(contract.authority, scope);
    const permission: Standing["permission"] =
      event.effect && (usesLeases || contract.authority)
        ? { scope, state: isStanding ? "standing" : (lease?.state ?? "missing"), lease }
        : undefined;
    const standing = {
      contract,
      intent,
      gates,
      asked,
      permission,
      nonGoals: matcher.matching(contract.nonGoals, event),
      brokenConstraints: matcher.matching(contract.constraints, event),
    };
    authority.standings.set(event, standing);

    if (intent && event.effect && (isStanding || !permission)) links.push(protocolLink(intent, event, "authority"));
    if (lease?.state === "live") links.push(protocolLink(lease.event, event, "authority"));
    if (approved) links.push(protocolLink(approved, event, "authority"));
    else if (confirmed && gates.some(({ passedBy }) => passedBy))
      links.push(inferredLink(confirmed, event, "authority", 0.7));
  }
  return authority;
}
