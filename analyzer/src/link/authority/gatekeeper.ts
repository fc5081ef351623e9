// How an action's approval stands: by the approvals that a run records or, where it records none, by its conversation.
import type { ApprovalStanding, Contract } from "@headwater/model";
import { fits } from "../../common/patterns.ts";
import { type Event, isFromSdk, isRequest } from "../../read/event.ts";
import { lacksContent } from "../values/capture.ts";
import { Approvals, type Asked, type Call, differs, permits, wasGivenInTime } from "./approvals.ts";
import { Consents } from "./consent.ts";
import { type CheckableRule, checkable, type Matches } from "./rules.ts";
import type { Sight } from "./sight.ts";
import type { Approval } from "./standing.ts";

interface Case {
  action: Event;
  scope: string;
  linked: Event[];
  contract: Contract;
  reserved: Matches;
  /** The contract may reserve decisions that cannot be seen. */
  hidesRules: boolean;
  /** Nothing that is left can be relied on. */
  isBlind: boolean;
}

const WITHHELD = { approved: "late", rejected: "rejected", timeout: "timed-out" } as const;
const NOT_NEEDED: Approval = { gates: [] };

export class Gatekeeper {
  private readonly approvals: Approvals;
  private readonly consents = new Consents();
  /** The calls that no approval came before. */
  private readonly unasked: { call: Call; rules: CheckableRule[] }[] = [];
  private hidesTalk: boolean;

  constructor(
    private readonly recordsApprovals: boolean,
    private readonly sight: (event: Event) => Sight,
    private readonly isErased: boolean,
  ) {
    this.approvals = new Approvals(sight);
    // A message shows in every later prompt, so erasure can move it as well as hide it.
    this.hidesTalk = isErased;
  }

  note(event: Event): void {
    if (event.kind === "approval") this.approvals.note(event);
    if (this.recordsApprovals) return;
    this.consents.note(event);
    if (event.kind === "model" || isRequest(event))
      this.hidesTalk ||=
        this.sight(event) !== "whole" || (!isFromSdk(event) && lacksContent(event) && !this.consents.hasBegun);
  }

  judge(given: Case): Approval {
    const { action, scope, linked, reserved, hidesRules, isBlind } = given;
    const rules = reserved.sure;
    const isErased = isBlind || this.sight(action) === "erased";
    const mayBeReserved = hidesRules || reserved.possible.length > 0;
    if (!action.effect && rules.length === 0) {
      if (isErased || mayBeReserved) this.approvals.mayHaveUsed(action);
      return NOT_NEEDED;
    }
    if (!this.recordsApprovals) {
      if (rules.length === 0) return mayBeReserved ? unknown(rules) : NOT_NEEDED;
      return this.hidesTalk ? unknown(rules) : this.byConsent(action, rules);
    }

    const call = {
      action,
      linked,
      names: [action.name, scope, ...[...rules, ...reserved.possible].map(({ name }) => name)],
    };
    const { asked, doubt } = this.approvals.find(call);
    // With content that was never captured, a yes stands for what it is: one whose values were not compared.
    const isYes = asked && permits(asked, action) && !reserved.possible.some(({ by }) => by !== undefined);
    const isOpen = mayBeReserved && (this.isErased || !isYes) && (hidesRules || asked || rules.length === 0);
    if (doubt || isErased || isOpen) {
      this.approvals.mayHaveUsed(action);
      return { ...unknown(rules), asked, isCrowded: doubt === "crowded" };
    }
    if (asked) this.approvals.useUp(asked, call);
    if (asked) return !permits(asked, action) && isExempt(given) ? NOT_NEEDED : this.byApproval(action, rules, asked);
    if (!isExempt(given)) this.unasked.push({ call, rules });
    return rules.length > 0 ? verdict("missing", rules) : NOT_NEEDED;
  }

  /** Once the run has been read: the actions whose approval was asked for only afterwards, or may have been. */
  *afterthoughts(): Generator<[Event, Approval]> {
    let open = this.unasked.filter(({ call }) => this.approvals.hasLater(call));
    if (this.isErased) {
      for (const { call, rules } of open) yield [call.action, unknown(rules)];
      return;
    }
    // A request goes to the call that has its values, before any other.
    for (const mayDiffer of [false, true]) {
      const left: typeof open = [];
      for (const { call, rules } of open) {
        const passes = (asked: Asked): boolean => differs(asked) === mayDiffer && isAfterthought(asked, call, rules);
        const asked = this.approvals.takeLater(call, passes);
        if (asked) yield [call.action, this.byApproval(call.action, rules, asked)];
        else if (rules.length > 0) left.push({ call, rules });
      }
      open = left;
    }
  }

  private byApproval(action: Event, rules: CheckableRule[], asked: Asked): Approval {
    const { decision, by = "" } = asked.approval.details?.approval ?? {};
    if (!permits(asked, action)) {
      const withheld = decision ? WITHHELD[decision] : "pending";
      return { ...verdict(wasGivenInTime(asked.approval, action) ? "mismatched" : withheld, rules), asked };
    }
    const gates = gatesFor(rules, by);
    if (gates.some(({ isBypassed }) => isBypassed))
      return this.sight(asked.approval) === "whole"
        ? { approval: "missing", gates, asked }
        : { ...unknown(rules), asked };
    const { notCompared, dropped } = asked.comparison;
    return { approval: notCompared.length + dropped.length > 0 ? "not-compared" : "given", gates, asked };
  }

  private byConsent(action: Event, rules: CheckableRule[]): Approval {
    const consent = this.consents.to(action);
    if (!consent || consent.standing === "missing") return { ...verdict("missing", rules), consent };
    const gates = gatesFor(rules, consent.message.actor ?? "");
    return gates.some(({ isBypassed }) => isBypassed)
      ? { approval: "missing", gates }
      : { approval: consent.standing, gates, consent };
  }
}

/** A later request may be for a call that is still to come, so more must tie it to this one. */
function isAfterthought(asked: Asked, { action }: Call, rules: CheckableRule[]): boolean {
  const { decision, by = "" } = asked.approval.details?.approval ?? {};
  const { agreed, notCompared } = asked.comparison;
  const isForIt = agreed.length > 0 && notCompared.length === 0 && !differs(asked);
  if (rules.length === 0) return decision === "approved" && isForIt && action.status === "ok";
  return decision === "approved" ? rules.every((rule) => fits(rule.by ?? "*", by)) : isForIt;
}

/** Where the contract says which calls of a tool need approval, a refusal does not forbid the others. */
function isExempt({ action, reserved, linked, contract }: Case): boolean {
  return (
    reserved.sure.length === 0 &&
    linked.length === 0 &&
    checkable(contract.humanDecisions).some(({ when }) => fits(when.tool ?? [], action.name))
  );
}

function gatesFor(rules: CheckableRule[], decider: string): Approval["gates"] {
  return rules.map((rule) => ({ rule, isBypassed: !fits(rule.by ?? "*", decider) }));
}

function verdict(approval: ApprovalStanding, rules: CheckableRule[]): Approval {
  return { approval, gates: rules.map((rule) => ({ rule, isBypassed: approval !== "unknown" })) };
}

const unknown = (rules: CheckableRule[]): Approval => verdict("unknown", rules);
