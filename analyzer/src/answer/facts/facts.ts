import type { Attribution, Finding, Report, RunFacts } from "@headwater/model";
import { plusKnown, sumKnown } from "../../common/numbers.ts";
import { sourceRecords } from "../../judge/annotations/feedback.ts";
import { shortfallOf } from "../../link/actions/remainder.ts";
import type { Run } from "../../link/run.ts";
import { distinct } from "../../link/surveys.ts";
import { text } from "../../read/dialects/fields.ts";
import type { Event } from "../../read/event.ts";
import { firmFindings } from "./attention.ts";
import { attributesOf } from "./attributes.ts";
import { causesOf, lookalikeOf } from "./cause.ts";
import { spendingOf } from "./spending.ts";
import { stepFacts } from "./steps.ts";

interface Answers {
  described: Report["run"];
  attribution: Attribution | null;
  findings: Finding[];
  worst?: Finding;
  measured: Pick<RunFacts, "measures" | "progress" | "traits">;
}

/** With one of these gaps, a fault may lie in what the rules could not read. */
const UNREAD = ["nothing-read", "content-not-captured", "content-erased", "event-limit"] as const;
const RULES = ["constraints", "nonGoals", "humanDecisions"] as const;

const models = distinct(({ step, model }) => (step ? model : undefined));

const versionIn = ({ details }: Event): string | undefined => details?.run?.version;

export function versionOf({ events, where }: Run): string | undefined {
  const declared = where(versionIn).map(versionIn).at(-1);
  return declared ?? text(events[0]?.span.resource["service.version"]);
}

function isBeyondUndoing(event: Event | undefined): boolean {
  if (event?.effect?.reversibility !== "irreversible" || event.status === "error") return false;
  return [undefined, "partial"].includes(shortfallOf(event));
}

export function facts(
  run: Run,
  steps: Event[],
  { described, attribution, findings, worst, measured }: Answers,
): RunFacts {
  const version = versionOf(run);
  const agent = described.agent ?? described.service ?? "";
  const firm = worst ? firmFindings(findings, described.status) : [];
  const causes = causesOf(run, described.status === "failed" ? attribution : null, firm, agent);
  const spending = spendingOf(run);
  const pricedUsd = sumKnown(spending.map(({ costUsd }) => costUsd));
  const tokens = sumKnown(spending.map(({ inputTokens, outputTokens }) => plusKnown(inputTokens, outputTokens)));
  return {
    steps: stepFacts(run, steps, version, findings),
    erased: run.erased,
    findings,
    sources: sourceRecords(findings),
    causes,
    lookalike: described.status === "completed" ? lookalikeOf(run, agent) : undefined,
    version,
    models: [...new Set([...run.survey(models), ...spending.map(({ model }) => model)])].filter(Boolean),
    ...attributesOf(run),
    spending,
    ...measured,
    measures: {
      ...measured.measures,
      ...(pricedUsd !== null && { pricedUsd: Number(pricedUsd.toPrecision(9)) }),
      ...(tokens !== null && { tokens }),
      // The judge reads only some runs, so a rate that counted its findings would follow its sample.
      flagged: Number(firm.some(({ basis }) => basis !== "model")),
      ...(causes[0]?.signature.clear &&
        causes[0].flagged.some((id) => isBeyondUndoing(run.withId(id))) && { irreversibleFault: 1 }),
      lacksContent: Number(UNREAD.some((kind) => run.gaps.has(kind))),
      underPolicy: Number(RULES.some((part) => run.policy?.[part]?.length)),
    },
  };
}
