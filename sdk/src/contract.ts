/** What an agent is meant to do, and may do. */
export interface Contract {
  goals?: string[];
  nonGoals?: Rule[];
  /** Each matches the actions that break it. */
  constraints?: Rule[];
  /** The scopes that the agent holds without a lease. */
  authority?: string[];
  /** Decisions reserved for a human; `by` names which one. */
  humanDecisions?: Rule[];
  /** Who or what may be affected. */
  subjects?: string[];
}

/** Words alone are a record for people. With `when`, Headwater can check the rule too. */
type Rule = string | { name: string; when: Match; by?: string };

type Scalar = string | number | boolean;

/** Picks out actions. All given parts must hold; `*` in a pattern stands for any text. */
interface Match {
  tool?: string | string[];
  resource?: string | string[];
  /** An argument's name or JSON Pointer, which the comparisons apply to. */
  argument?: string;
  equals?: Scalar | Scalar[];
  above?: number;
  below?: number;
  /** The argument's running total over the matching actions; with no argument, their count. */
  totalAbove?: number;
}
