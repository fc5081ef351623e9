// Who said a thing, and how a statement is known, in the same words on every surface.
import type { Certainty } from "../run/diagnosis.ts";
import type { Principal } from "../run/policy.ts";
import type { Finding } from "../run/report.ts";

type Term = { label: string; meaning: string };

export const PRINCIPALS: Record<Principal, Term> = {
  operator: { label: "Operator", meaning: "The system prompt, or a policy or instruction file." },
  person: { label: "User", meaning: "The person whom the agent works for." },
  agent: { label: "Agent", meaning: "The model's own words or arguments." },
  record: {
    label: "Tool or system",
    meaning: "Data that a tool returned, or that another system reported. This is inferred, unless a policy says so.",
  },
  "third-party": {
    label: "Third party",
    meaning: "Prose that a tool fetched, such as an email or a web page. This is inferred, unless a policy says so.",
  },
};

export const CERTAINTIES: Record<Certainty, Term> = {
  recorded: { label: "recorded", meaning: "It follows from what the trace, or your policy, states." },
  inferred: { label: "inferred", meaning: "The trace does not state this. Headwater worked it out from the content." },
  model: { label: "a model's opinion", meaning: "Its quotes were found in the trace. Its reasoning was not checked." },
  tested: { label: "tested", meaning: "The model call was replayed with and without this source." },
  person: { label: "a person's verdict", meaning: "Somebody said so in an annotation." },
};

export function certaintyOf({ basis }: Pick<Finding, "basis">): Certainty {
  return basis === "declared" || basis === "policy" ? "recorded" : basis;
}
