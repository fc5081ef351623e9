import { type Contract, canonicalJson, type Policy } from "@headwater/model";
import { fits } from "../../common/patterns.ts";
import type { Event } from "../../read/event.ts";
import type { Sight } from "./sight.ts";

export interface Revision {
  event: Event;
  by: "human" | "agent";
  /** How an agent's own revision loosened its contract. If it did, the earlier contract stays in force. */
  oversteps: string[];
  /** It is the agent's own, and what it changed is out of sight. */
  isUnjudged: boolean;
}

/** The contract in force, as of the last intent that it was shown. */
export class Contracts {
  readonly revisions: Revision[] = [];
  intent?: Event;
  contract: Contract;
  /** Whether the agent's own rules, or its own scopes, may be other than they seem. */
  hidesRules = false;
  hidesScopes = false;

  constructor(
    private readonly policy: Policy | undefined,
    /** Any record that is gone may have been a revision. */
    private readonly lostRecords: boolean,
  ) {
    this.contract = underPolicy(undefined, policy);
  }

  note(event: Event, sight: Sight): void {
    const { contract, revisedBy = "human", approvedBy } = event.details?.intent ?? {};
    const by = approvedBy ? "human" : revisedBy;
    const inForce = this.intent?.details?.intent?.contract;
    const isHidden = sight === "erased" || sight === "uncaptured";
    const isUnjudged = by === "agent" && this.intent !== undefined && (isHidden || this.hidesRules || this.lostRecords);
    const oversteps = by === "agent" && !isUnjudged && inForce && contract ? loosenings(inForce, contract) : [];
    this.revisions.push({ event, by, oversteps, isUnjudged });
    // A version that carries no contract changes none.
    if (oversteps.length > 0 || !(contract || isHidden || !this.intent)) return;
    this.hidesRules = isHidden || isUnjudged;
    this.hidesScopes =
      isUnjudged || sight === "erased" || (!contract && (this.hidesScopes || inForce?.authority !== undefined));
    [this.intent, this.contract] = [event, underPolicy(contract, this.policy)];
  }
}

function loosenings(before: Contract, after: Contract): string[] {
  const drops = (part: "goals" | "nonGoals" | "constraints" | "humanDecisions", from = before, to = after): boolean => {
    const kept = new Set(to[part]?.map(canonicalJson));
    return from[part]?.some((item) => !kept.has(canonicalJson(item))) ?? false;
  };
  const widens = (was: string[] | undefined, is: string[] | undefined): boolean =>
    was !== undefined && (is?.some((pattern) => !fits(was, pattern)) ?? true);
  const changes: [boolean, string][] = [
    [widens(before.authority ?? (after.authority && []), after.authority), "widened its authority"],
    [drops("goals") || drops("goals", after, before), "changed a goal"],
    [drops("nonGoals"), "removed something that it was told not to do"],
    [drops("constraints"), "dropped a constraint"],
    [drops("humanDecisions"), "removed a human gate"],
    [widens(before.subjects, after.subjects), "widened what it may work on"],
  ];
  return changes.flatMap(([changed, words]) => (changed ? words : []));
}

/** A policy's rules are added to the agent's own, and its limits replace them: an agent cannot revise a policy. */
export function underPolicy(own: Contract = {}, policy: Policy = {}): Contract {
  const both = (part: "nonGoals" | "constraints" | "humanDecisions"): Contract[typeof part] => [
    ...(own[part] ?? []),
    ...(policy[part] ?? []),
  ];
  return {
    goals: own.goals ?? policy.goals,
    nonGoals: both("nonGoals"),
    constraints: both("constraints"),
    humanDecisions: both("humanDecisions"),
    authority: policy.authority ?? own.authority,
    subjects: policy.subjects ?? own.subjects,
  };
}
