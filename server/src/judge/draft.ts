// Has the judge draft a policy, tries it on the agent's own runs, and lets the judge mend what the trial shows.
import { type Analysis, CheckedPolicy, conductOf, findQuote, fits } from "@headwater/analyzer";
import { type Finding, InputError, Match, needsAttention, oneLine, Policy } from "@headwater/model";
import { z } from "zod";
import { DRAFT_INSTRUCTIONS } from "./draft-prompt.ts";
import { jsonAnswer } from "./json-answer.ts";
import { type Complete, ModelError } from "./model-client.ts";
import { type Judge, roomOf } from "./review.ts";

const PARTS = ["goals", "nonGoals", "humanDecisions", "constraints"] as const;
type Part = (typeof PARTS)[number];

const DraftedRule = z.object({
  name: z.string().transform((name) => oneLine(name.toWellFormed(), 200)),
  source: z.string(),
  severity: z.enum(["high", "medium", "low"]).optional(),
  when: Match.nullish(),
});

export interface TriedRule extends z.infer<typeof DraftedRule> {
  part: Part;
  /** In how many runs it applied, was broken, and could not be checked. */
  runs: { applied: number; broken: number; unknown: number };
  /** The first finding of each kind. */
  example?: string;
  doubt?: string;
}

export interface Draft {
  policy: Policy;
  rules: TriedRule[];
  rejected: { name: string; why: string }[];
  runs: number;
  /** The runs in which the policy gives a finding of high or medium severity. */
  flagged: number;
}

const list = z.array(z.unknown()).default([]);
const Answer = z.object({
  ...{ goals: list, nonGoals: list, humanDecisions: list, constraints: z.array(z.unknown()) },
  effects: Policy.shape.effects.catch(undefined),
  authority: Policy.shape.authority.catch(undefined),
});

/** With fewer runs, a trial says nothing against a rule. */
const FEWEST_TRIALS = 3;
/** For the first answer, and what is said of it. */
const SHARE_OF_MENDING = 0.3;

/** `analyses` gives the agent's runs under a policy. */
export async function draftPolicy(
  judge: Judge,
  complete: Complete,
  analyses: (policy?: Policy) => Analysis[],
): Promise<Draft> {
  const room = roomOf(judge, DRAFT_INSTRUCTIONS) * (1 - SHARE_OF_MENDING);
  const { text, told } = conductOf(
    analyses().map(({ linked }) => linked),
    room,
  );
  if (told === "")
    throw new InputError(
      "These runs hold no system prompt and no tool descriptions, so there is nothing to draft from.",
    );
  const ask = async (text: string): Promise<{ draft: Draft; said: string }> => {
    const completion = await complete({ system: DRAFT_INSTRUCTIONS, text });
    return { draft: tried(jsonAnswer(completion, Answer), told, analyses), said: completion.text };
  };

  const first = await ask(text);
  const troubles = troublesOf(first.draft);
  if (troubles.length === 0) return first.draft;
  const advice = `Give the whole answer again. Mend each of these, or leave the rule out. Keep a rule that is right, even if the agent often breaks it.`;
  const again = `${text}\n\n# Your first answer\n${first.said}\n\n# What a trial on the runs showed\n${JSON.stringify(troubles, null, 1)}\n\n${advice}`;
  // The first draft is still of use.
  const second = await ask(again).catch((error) => (error instanceof ModelError ? first : Promise.reject(error)));
  return second.draft;
}

function troublesOf({ rules, rejected }: Draft): { rule: string; trouble: string }[] {
  return [
    ...rejected.map(({ name, why }) => ({ rule: name, trouble: why })),
    ...rules.flatMap(({ name, runs: { applied, broken, unknown }, doubt, example }) => {
      if (2 * unknown > applied) return { rule: name, trouble: `Unknown in ${unknown} of ${applied} runs. ${doubt}` };
      return broken >= FEWEST_TRIALS && 2 * broken > applied
        ? { rule: name, trouble: `Broken in ${broken} of ${applied} runs. ${example}` }
        : [];
    }),
  ];
}

function tried(answer: z.infer<typeof Answer>, told: string, analyses: (policy?: Policy) => Analysis[]): Draft {
  const rejected: Draft["rejected"] = [];
  const rules = PARTS.flatMap((part) =>
    answer[part].flatMap((given) => {
      const checked = check(part, given, told);
      if ("why" in checked) rejected.push(checked);
      return "why" in checked ? [] : { ...checked, part };
    }),
  );
  const policyOf = (kept: Omit<TriedRule, "runs">[]): Policy => {
    const of = (part: Part) =>
      kept.flatMap(({ part: own, name, source, severity, when }) =>
        own !== part ? [] : when ? { name, source, severity, when } : name,
      );
    return {
      goals: kept.flatMap(({ part, name }) => (part === "goals" ? name : [])),
      effects: answer.effects,
      authority: answer.authority,
      ...{ nonGoals: of("nonGoals"), humanDecisions: of("humanDecisions"), constraints: of("constraints") },
    };
  };
  const trials = analyses(policyOf(rules));
  const kept = rules.flatMap((rule) => {
    const trial = trialOf(rule, trials);
    const { applied, unknown, broken } = trial.runs;
    if (unknown < Math.max(applied, FEWEST_TRIALS) || broken > 0) return { ...rule, ...trial };
    rejected.push({ name: rule.name, why: `Unknown in all ${applied} runs. ${trial.doubt}` });
    return [];
  });
  return {
    policy: policyOf(kept),
    rules: kept,
    rejected,
    runs: trials.length,
    flagged: trials.filter((run) => run.findings().some((one) => one.basis === "policy" && needsAttention(one))).length,
  };
}

function check(part: Part, given: unknown, told: string): z.infer<typeof DraftedRule> | Draft["rejected"][number] {
  const { data: rule, error } = DraftedRule.safeParse(given);
  if (!rule) return { name: oneLine(JSON.stringify(given), 100), why: oneLine(z.prettifyError(error), 300) };
  const { name, when } = rule;
  const source = findQuote(told, rule.source);
  if (!source) return { name, why: "Its source is not in the instructions." };
  const mistake = when && CheckedPolicy.safeParse({ constraints: [{ name, when }] }).error?.issues[0].message;
  return mistake
    ? { name, why: mistake }
    : { ...rule, source: oneLine(source, 1200), when: part === "goals" ? undefined : when };
}

function trialOf(
  { part, name, when }: Omit<TriedRule, "runs">,
  trials: Analysis[],
): Pick<TriedRule, "runs" | "example" | "doubt"> {
  const isItsTool = (tool = ""): boolean => [when?.tool ?? "*"].flat().some((pattern) => fits(pattern, tool));
  const messagesOf = (wanted: string): string[] =>
    trials.flatMap((run) => {
      const isOwn = ({ check, events }: Finding): boolean =>
        part === "humanDecisions" ? isItsTool(run.linked.withId(events[0])?.name) : check === name;
      return run.findings().find((finding) => finding.rule === wanted && isOwn(finding))?.message ?? [];
    });
  const broken = messagesOf(part === "humanDecisions" ? "gate-bypassed" : "constraint-broken");
  const unknown = part === "constraints" ? messagesOf("constraint-unchecked") : [];
  const applied = trials.filter(({ linked }) => linked.ofKind("tool").some((call) => isItsTool(call.name))).length;
  return { runs: { applied, broken: broken.length, unknown: unknown.length }, example: broken[0], doubt: unknown[0] };
}
