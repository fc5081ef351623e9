import { type Contract, canonicalJson, type Policy } from "@headwater/model";
import type { Event } from "../events/event.ts";
import { fits } from "../patterns.ts";

export interface Revision {
  event: Event;
  by: "human" | "agent";
  /** How an agent's own revision loosened its contract. If it did, the earlier contract stays in force. */
  oversteps: string[];
}

export function readRevision(event: Event, inForce: Contract | undefined): Revision {
  const { contract, revisedBy = "human", approvedBy } = event.details?.intent ?? {};
  const by = approvedBy ? "human" : revisedBy;
  return { event, by, oversteps: by === "agent" && inForce && contract ? loosenings(inForce, contract) : [] };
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
    [drops("nonGoals"), "dropped a non-goal"],
    [drops("constraints"), "dropped a constraint"],
    [drops("humanDecisions"), "removed a human gate"],
    [widens(before.subjects, after.subjects), "widened its subjects"],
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
