import { FINDING_RULES, fits } from "@headwater/analyzer";
import { DEFAULT_PROJECT, Finding, ProjectName } from "@headwater/model";
import { z } from "zod";
import { type Occurrence, SEVERITIES } from "./occurrences.ts";

const oneOrMore = <T extends z.ZodType>(item: T) => z.preprocess((value) => [value].flat(), z.array(item).min(1));

/** No message here may quote the address, which is a secret. */
const webhook = z.string().transform((text, context) => {
  const variable = /^\$\{(\w+)\}$/.exec(text)?.[1];
  const address = (variable ? process.env[variable] : text) ?? "";
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url.href;
  const wanted = "an http or https address, with no user name or password";
  context.addIssue(variable ? `The variable ${variable} must hold ${wanted}` : `Give ${wanted}`);
  return z.NEVER;
});

export const AlertRule = z
  .strictObject({
    /** What has been sent is remembered under it. */
    name: z.string().min(1).max(100),
    project: ProjectName.default(DEFAULT_PROJECT),
    on: z.enum(["finding", "incident"]),
    rule: oneOrMore(z.enum(FINDING_RULES)).optional(),
    /** This or worse. By default medium, unless rules are named. */
    severity: Finding.shape.severity.optional(),
    service: oneOrMore(z.string()).optional(),
    agent: oneOrMore(z.string()).optional(),
    webhook,
  })
  .refine(
    ({ on, rule, severity }) => on === "finding" || !(rule || severity),
    "Only findings have a rule or a severity",
  );
export type AlertRule = z.infer<typeof AlertRule>;

export function matches(rule: AlertRule, { finding, service, agent }: Occurrence): boolean {
  const covers = (patterns: string[] | undefined, name = ""): boolean => !patterns || fits(patterns, name);
  if (!covers(rule.service, service) || !covers(rule.agent, agent)) return false;
  if (!finding) return rule.on === "incident";
  const isSevere =
    SEVERITIES.indexOf(finding.severity) <= SEVERITIES.indexOf(rule.severity ?? (rule.rule ? "low" : "medium"));
  return rule.on === "finding" && isSevere && covers(rule.rule, finding.rule);
}
