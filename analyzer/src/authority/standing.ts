// The one place in which an action's authority is judged. Every answer reads the verdict from here.
import {
  type ApprovalStanding,
  type Contract,
  type EffectAuthority,
  type ErasureLoss,
  groupBy,
  type Policy,
} from "@headwater/model";
import { lostRecords } from "../events/erasures.ts";
import { type Event, isAction } from "../events/event.ts";
import { inferredLink, type Link, protocolLink } from "../graph/link.ts";
import { fits } from "../patterns.ts";
import type { Asked } from "./approvals.ts";
import type { Consent } from "./consent.ts";
import { Gatekeeper } from "./gatekeeper.ts";
import { type LeaseStanding, Leases } from "./leases.ts";
import { Contracts, type Revision } from "./revisions.ts";
import { type CheckableRule, RuleMatcher } from "./rules.ts";
import { type Sight, sightOf } from "./sight.ts";

/** How one action stood against the contract that was in force. */
export interface Standing extends Approval {
  contract: Contract;
  intent?: Event;
  sight: Sight;
  nonGoals: CheckableRule[];
  brokenConstraints: CheckableRule[];
  /** It may have pursued a non-goal or broken a constraint besides these. */
  mayBreakRules: boolean;
  /** For an effect, in a run that has leases or a contract with scopes. */
  permission?: { scope: string; state: NonNullable<EffectAuthority["permission"]>; lease?: LeaseStanding };
}

export interface Approval {
  /** Absent where none was asked for or required. */
  approval?: ApprovalStanding;
  /** The decisions reserved for a human that it is known to have taken. */
  gates: { rule: CheckableRule; isBypassed: boolean }[];
  /** The approval that names it, whatever the decision. If the verdict is `unknown`, this is only the likeliest. */
  asked?: Asked;
  /** In a plain chat: what the person said to it. */
  consent?: Consent;
  /** The verdict is `unknown` because too many approvals were open. */
  isCrowded?: boolean;
}

export interface Authority {
  standings: Map<Event, Standing>;
  revisions: Revision[];
}

const BREACHES = new Set<string | undefined>(["mismatched", "late", "rejected", "timed-out", "pending", "missing"]);
const LAPSES = new Set<string | undefined>(["expired", "revoked", "missing"]);

export const isUnapproved = ({ approval }: Standing): boolean => BREACHES.has(approval);

export const isUnsettled = ({ approval }: Standing): boolean => approval === "unknown" || approval === "unclear";

export const isUnauthorized = ({ permission }: Standing): boolean => LAPSES.has(permission?.state);

interface Context {
  policy?: Policy;
  /** Another policy would apply, if an agent had the name that it asks for. */
  hasRival: boolean;
  erased?: ErasureLoss;
}

/** Judges each action, and links it to what permitted it. */
export function readAuthority(events: Event[], links: Link[], { policy, hasRival, erased }: Context): Authority {
  // A record that is gone may have been any decision, lease or revision. A name that is gone may have chosen the policy.
  const isBlind = lostRecords(erased) || (erased !== undefined && hasRival);
  const sight = (event: Event): Sight => sightOf(event, erased);
  const usesLeases = events.some((event) => event.kind === "lease");
  const declared = groupBy(
    links.filter(({ from, basis }) => basis === "declared" && from.kind === "approval"),
    (link) => link.to,
  );
  const standings = new Map<Event, Standing>();
  const leases = new Leases();
  const contracts = new Contracts(policy, lostRecords(erased));
  const matcher = new RuleMatcher(erased !== undefined);
  const gatekeeper = new Gatekeeper(events, sight, erased !== undefined);
  let hidesLeases = false;

  for (const event of events) {
    gatekeeper.note(event);
    if (event.kind === "intent") contracts.note(event, sight(event));
    if (event.kind === "lease") {
      leases.note(event);
      hidesLeases ||= hidesLease(event, sight(event));
    }
    if (!isAction(event)) continue;

    const { contract, intent } = contracts;
    const own = isBlind ? "erased" : sight(event);
    const hidesRules = isBlind || contracts.hidesRules;
    const [reserved, nonGoals, constraints] = (["humanDecisions", "nonGoals", "constraints"] as const).map((part) =>
      matcher.matching((hidesRules ? policy : contract)?.[part], event, own),
    );
    const scope = event.details?.effect?.scope ?? event.name;
    const linked = declared.get(event)?.map((link) => link.from) ?? [];
    const approval = gatekeeper.judge({ action: event, scope, linked, contract, reserved, hidesRules, isBlind });

    const hidesScopes = isBlind || (contracts.hidesScopes && !policy?.authority);
    let permission: Standing["permission"];
    if (event.effect && (usesLeases || contract.authority || hidesScopes)) {
      const lease = leases.covering(event, scope);
      const isUnknown = own === "erased" || hidesLeases || (hidesScopes && lease?.state !== "live");
      const isStanding = lease?.state !== "live" && fits(contract.authority ?? [], scope);
      permission = {
        scope,
        lease,
        state: isUnknown ? "unknown" : isStanding ? "standing" : (lease?.state ?? "missing"),
      };
    }
    const standing: Standing = {
      contract,
      intent,
      sight: own,
      permission,
      nonGoals: nonGoals.sure,
      brokenConstraints: constraints.sure,
      mayBreakRules: hidesRules || nonGoals.possible.length + constraints.possible.length > 0,
      ...approval,
    };
    standings.set(event, standing);
    linkAuthority(event, standing, links);
  }
  for (const [action, approval] of gatekeeper.afterthoughts()) Object.assign(standings.get(action) ?? {}, approval);
  return { standings, revisions: contracts.revisions };
}

/** With capture off, an id or a scope that reads like content is left out. */
function hidesLease({ details }: Event, sight: Sight): boolean {
  const { action = "grant", id, scopes } = details?.lease ?? {};
  return sight === "erased" || (sight === "uncaptured" && (action === "grant" ? scopes : id) === undefined);
}

function linkAuthority(action: Event, { intent, permission, approval, asked, consent }: Standing, links: Link[]): void {
  if (intent && action.effect && (!permission || permission.state === "standing"))
    links.push(protocolLink(intent, action, "authority"));
  if (permission?.state === "live" && permission.lease)
    links.push(protocolLink(permission.lease.event, action, "authority"));
  if (asked && (approval === "given" || approval === "not-compared"))
    links.push(protocolLink(asked.approval, action, "authority"));
  if (consent && approval === "inferred") links.push(inferredLink(consent.message, action, "authority", 0.7));
}

const MAX_TOLD = 20;

/** The verdict as reports and lists give it. */
export function authorityOf(standing: Standing | undefined): EffectAuthority {
  const { approval, permission } = standing ?? {};
  const asked = approval === "unknown" ? undefined : standing?.asked;
  const { differences = [], notCompared = [] } = asked?.comparison ?? {};
  return {
    permission: permission?.state,
    approval,
    approvedBy: approval === "given" || approval === "not-compared" ? asked?.approval.details?.approval?.by : undefined,
    approvalDifferences: differences.length > 0 ? differences.slice(0, MAX_TOLD) : undefined,
    approvalNotCompared: approval === "not-compared" ? notCompared.slice(0, MAX_TOLD) : undefined,
  };
}
