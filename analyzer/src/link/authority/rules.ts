import { canonicalJson, type Match, type Rule } from "@headwater/model";
import { fits } from "../../common/patterns.ts";
import type { Event } from "../../read/event.ts";
import { leavesOf, type Scalar } from "../../read/payloads.ts";
import { isUnanswered } from "../actions/repeats.ts";
import type { Knowledge, Verdict } from "../checks/knowledge.ts";
import { quantitiesIn } from "../values/quantities.ts";
import type { Sight } from "./sight.ts";

export type CheckableRule = Exclude<Rule, string>;

/** Most runs have no contract, and a standing is kept for each action. */
const NO_RULES: CheckableRule[] = [];

export function checkable(rules: Rule[] | undefined): CheckableRule[] {
  return rules?.filter((rule) => typeof rule !== "string") ?? NO_RULES;
}

/** The rules that an action matches, and those that it may match in what is out of sight. */
export interface Matches {
  sure: CheckableRule[];
  possible: CheckableRule[];
  /** Of the rules with a check that were tried on it. */
  verdicts?: Map<CheckableRule, Verdict>;
}

const OUT_OF_SIGHT: Verdict = { doubt: "content was erased, hashed or not captured", read: new Map() };
const NO_MATCHES: Matches = { sure: NO_RULES, possible: NO_RULES };

/** Tests actions against rules, in the run's order, since a rule may keep a running total. */
export class RuleMatcher {
  private readonly totals = new Map<string, { total: number; last: Event; before: number }>();
  /** The matches whose totals leave out an action that could not be read. */
  private readonly shortTotals = new Set<string>();

  /** After an erasure no total is known, since a call may have gone with the message that showed it. */
  constructor(
    private readonly isErased: boolean,
    private readonly knowledge: Knowledge,
  ) {}

  matching(rules: Rule[] | undefined, action: Event, sight: Sight): Matches {
    if (!rules?.length) return NO_MATCHES;
    const matches: Matches = { sure: [], possible: [] };
    for (const rule of checkable(rules)) {
      const checked = this.check(rule, action, sight, matches);
      const matched =
        checked !== false && (sight === "erased" ? undefined : this.verdict(rule.when, action, sight !== "whole"));
      const verdict = matched && checked;
      if (verdict !== false) matches[verdict ? "sure" : "possible"].push(rule);
    }
    return matches;
  }

  /** True for a rule that has no check. */
  private check(rule: CheckableRule, action: Event, sight: Sight, matches: Matches): boolean | undefined {
    const { if: condition, tool = "*" } = rule.when;
    if (condition === undefined || !fits(tool, action.name)) return true;
    const isHidden = sight !== "whole" || this.isErased;
    const verdict = isHidden ? OUT_OF_SIGHT : this.knowledge.verdictOn(condition, action);
    matches.verdicts = (matches.verdicts ?? new Map()).set(rule, verdict);
    return verdict.holds;
  }

  private verdict(match: Match, action: Event, isConcealed: boolean): boolean | undefined {
    const { tool, resource, argument, totalAbove } = match;
    if (tool !== undefined && !fits(tool, action.name)) return false;
    const mayMiss = isConcealed && (resource !== undefined || argument !== undefined);
    const matches = this.matches(match, action);
    if (totalAbove === undefined) return matches || (mayMiss || hasUnreadAmount(match, action) ? undefined : false);
    if (mayMiss) this.shortTotals.add(canonicalJson(match));
    return this.isErased || (this.shortTotals.size > 0 && this.shortTotals.has(canonicalJson(match)))
      ? undefined
      : matches;
  }

  private matches(match: Match, action: Event): boolean {
    const { resource, argument, equals, above, below, totalAbove } = match;
    if (resource !== undefined && !resourcesOf(action).some((id) => fits(resource, id))) return false;
    const values = valuesOf(match, action)
      .filter((value) => equals === undefined || [equals].flat().some((wanted) => fits(`${wanted}`, `${value}`)))
      .filter(
        (value) => (above === undefined || numberOf(value) > above) && (below === undefined || numberOf(value) < below),
      );
    if (argument !== undefined && values.length === 0) return false;
    if (totalAbove === undefined) return true;

    // The total belongs to the match, so that it outlives a revision that restates the rule.
    const key = canonicalJson(match);
    const kept = this.totals.get(key);
    const before = kept?.last === action ? kept.before : (kept?.total ?? 0);
    const total =
      before + (argument === undefined ? 1 : values.reduce<number>((sum, value) => sum + (numberOf(value) || 0), 0));
    this.totals.set(key, {
      total: action.status === "error" && !isUnanswered(action) ? before : total,
      last: action,
      before,
    });
    return total > totalAbove;
  }
}

function valuesOf({ argument }: Match, { input }: Event): Scalar[] {
  if (argument === undefined) return [];
  return leavesOf(input).flatMap(({ key, path, value }) =>
    fits(argument, argument.startsWith("/") ? path : key) ? [value] : [],
  );
}

/** An amount such as "all of it" may be on either side of a limit. */
function hasUnreadAmount(match: Match, action: Event): boolean {
  if ((match.above ?? match.below) === undefined) return false;
  return valuesOf(match, action).some(
    (value) => typeof value === "string" && value !== "" && Number.isNaN(numberOf(value)),
  );
}

const HASHED_NUMBER = /^#[09][\d.]{12}/;

/** An amount in any spelling, such as "USD 1.900,00". NaN if it holds none. */
export function numberOf(value: Scalar): number {
  if (typeof value !== "string" || HASHED_NUMBER.test(value)) return typeof value === "number" ? value : Number.NaN;
  const [amount] = quantitiesIn(value.replace(/^[A-Z]{3}(?=\d)/, ""));
  return amount?.type === "number" ? (/^\D{0,4}-/.test(value) ? -1 : 1) * +amount.canonical : Number.NaN;
}

/** An inferred id is matched with and without its prefix: `file:/etc/hosts` and `/etc/hosts`. A path also as written. */
export function resourcesOf({ reads = [], writes = [], target, asWritten = [] }: Event): string[] {
  const ids = [...reads, ...writes].map(({ id }) => id).concat(target ?? [], asWritten);
  return ids.flatMap((id) => [id, withoutPrefix(id)]);
}

export function withoutPrefix(resource: string): string {
  return resource.replace(/^(?:file|record|table):/, "");
}
