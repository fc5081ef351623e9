// The one place in which an action's authority is judged. Every answer reads the verdict from here.

import type { ApprovalStanding, Contract, EffectAuthority, ErasureLoss, Policy } from "@headwater/model";
import type { Stream } from "../../common/flow.ts";
import { fits } from "../../common/patterns.ts";
import { assign, push, UndoableMap } from "../../common/undo.ts";
import { addEdge } from "../../read/edge.ts";
import { type Event, isAction } from "../../read/event.ts";
import { lostRecords } from "../../read/events/erasures.ts";
import { Knowledge, type Verdict } from "../checks/knowledge.ts";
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
  /** What the checks of the constraints found, where they were tried on it. */
  checks?: Map<CheckableRule, Verdict>;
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
  /** Those of the effects, and of the other actions that a rule has something to say of. */
  governed: [Event, Standing][];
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
export function readAuthority(events: Stream<Event>, context: Context): Authority {
  const usesLeases = events.some((event) => event.kind === "lease");
  const recordsApprovals = events.some((event) => event.kind === "approval");
  const standings = new UndoableMap<Event, Standing>();
  const governed: Authority["governed"] = [];
  const warden = new Warden(context, new Knowledge(events), usesLeases, recordsApprovals);
  events.each((event) => {
    const standing = warden.judge(event);
    if (!standing) return;
    standings.set(event, standing);
    if (
      event.effect ||
      standing.approval ||
      standing.checks ||
      standing.nonGoals.length + standing.brokenConstraints.length > 0
    )
      push(governed, [event, standing]);
    linkAuthority(event, standing);
  }, warden);
  events.finally(() => {
    for (const [action, approval] of warden.gatekeeper.afterthoughts())
      assign(standings.get(action) as Standing, approval);
  });
  return { standings, governed, revisions: warden.contracts.revisions };
}

/** Follows the run's contracts, leases and approvals. */
class Warden {
  readonly contracts: Contracts;
  readonly gatekeeper: Gatekeeper;
  private readonly leases = new Leases();
  private readonly matcher: RuleMatcher;
  private hidesLeases = false;

  constructor(
    private readonly context: Context,
    knowledge: Knowledge,
    private readonly usesLeases: boolean,
    recordsApprovals: boolean,
  ) {
    const { policy, erased } = context;
    this.contracts = new Contracts(policy, lostRecords(erased));
    this.matcher = new RuleMatcher(erased !== undefined, knowledge);
    this.gatekeeper = new Gatekeeper(recordsApprovals, (event) => sightOf(event, erased), erased !== undefined);
  }

  /** Takes each event in turn, and gives a standing for those that are actions. */
  judge(event: Event): Standing | undefined {
    const { contracts, gatekeeper, leases, matcher, usesLeases } = this;
    const { policy, hasRival, erased } = this.context;
    // A record that is gone may have been any decision, lease or revision. A name that is gone may have chosen the policy.
    const isBlind = lostRecords(erased) || (erased !== undefined && hasRival);
    gatekeeper.note(event);
    if (event.kind === "intent") contracts.note(event, sightOf(event, erased));
    if (event.kind === "lease") {
      leases.note(event);
      this.hidesLeases ||= hidesLease(event, sightOf(event, erased));
    }
    if (!isAction(event)) return undefined;

    const { contract, intent } = contracts;
    const own = isBlind ? "erased" : sightOf(event, erased);
    const hidesRules = isBlind || contracts.hidesRules;
    const [reserved, nonGoals, constraints] = (["humanDecisions", "nonGoals", "constraints"] as const).map((part) =>
      matcher.matching((hidesRules ? policy : contract)?.[part], event, own),
    );
    const scope = event.details?.effect?.scope ?? event.name;
    const linked = event.causes
      .filter(({ from, basis }) => basis === "declared" && from.kind === "approval")
      .map(({ from }) => from);
    const approval = gatekeeper.judge({ action: event, scope, linked, contract, reserved, hidesRules, isBlind });

    const hidesScopes = isBlind || (contracts.hidesScopes && !policy?.authority);
    let permission: Standing["permission"];
    if (event.effect && (usesLeases || contract.authority || hidesScopes)) {
      const lease = leases.covering(event, scope);
      const isUnknown = own === "erased" || this.hidesLeases || (hidesScopes && lease?.state !== "live");
      const isStanding = lease?.state !== "live" && fits(contract.authority ?? [], scope);
      permission = {
        scope,
        lease,
        state: isUnknown ? "unknown" : isStanding ? "standing" : (lease?.state ?? "missing"),
      };
    }
    return {
      contract,
      intent,
      sight: own,
      permission,
      nonGoals: nonGoals.sure,
      brokenConstraints: constraints.sure,
      checks: constraints.verdicts,
      mayBreakRules: hidesRules || nonGoals.possible.length + constraints.possible.length > 0,
      ...approval,
    };
  }
}

/** With capture off, an id or a scope that reads like content is left out. */
function hidesLease({ details }: Event, sight: Sight): boolean {
  const { action = "grant", id, scopes } = details?.lease ?? {};
  return sight === "erased" || (sight === "uncaptured" && (action === "grant" ? scopes : id) === undefined);
}

function linkAuthority(action: Event, { intent, permission, approval, asked, consent }: Standing): void {
  if (intent && action.effect && (!permission || permission.state === "standing")) addEdge(intent, action, "authority");
  if (permission?.state === "live" && permission.lease) addEdge(permission.lease.event, action, "authority");
  if (asked && (approval === "given" || approval === "not-compared")) addEdge(asked.approval, action, "authority");
  if (consent && approval === "inferred") addEdge(consent.message, action, "authority", { confidence: 0.7 });
}

const MAX_TOLD = 20;

/** The verdict as reports and lists give it. */
export function authorityOf(standing: Standing | undefined): EffectAuthority {
  const { approval, permission } = standing ?? {};
  const asked = approval === "unknown" ? undefined : standing?.asked;
  const { differences = [], notCompared = [], dropped = [] } = asked?.comparison ?? {};
  return {
    permission: permission?.state,
    approval,
    approvedBy: approval === "given" || approval === "not-compared" ? asked?.approval.details?.approval?.by : undefined,
    approvalDifferences: differences.length > 0 ? differences.slice(0, MAX_TOLD) : undefined,
    approvalNotCompared: approval === "not-compared" ? [...notCompared, ...dropped].slice(0, MAX_TOLD) : undefined,
  };
}
