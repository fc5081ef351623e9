// The steps in which the agent stands still.
import { ATTR } from "@headwater/model/attributes";
import type { StepSpec } from "../open-step.ts";
import type { ApprovalOptions, WaitOptions } from "../options.ts";
import { isoTime } from "./values.ts";

export function wait({ name, for: awaited, until, ...common }: WaitOptions): StepSpec {
  return {
    kind: "wait",
    name,
    details: { wait: { for: awaited, until: isoTime(until) } },
    common,
    announce: true,
    onResult: (step, result) => step.set({ content: { [ATTR.output]: result } }),
  };
}

export function suspension(options: WaitOptions): StepSpec {
  return { ...wait(options), attributes: { [ATTR.status]: "waiting" }, announce: false, onResult: undefined };
}

export function approval({ name, scopes, by, input, ...common }: ApprovalOptions): StepSpec {
  return {
    kind: "approval",
    name,
    content: { [ATTR.input]: input },
    details: { approval: { scopes, by } },
    common,
    announce: true,
    onResult: (step, answer) => {
      const { by, attentionSeconds } = Object(answer);
      const details = { approval: { decision: decisionOf(answer), by, attentionSeconds } };
      step.set({ content: { [ATTR.output]: answer ?? undefined }, details });
    },
    onError: (step, error) => {
      if (Object(error).name === "TimeoutError") step.set({ details: { approval: { decision: "timeout" } } });
    },
  };
}

/** An answer of any other shape decides nothing: the text "no" must not pass for a yes. */
function decisionOf(answer: unknown): "approved" | "rejected" | "timeout" | undefined {
  if (answer === undefined || answer === null) return "timeout";
  const approved = typeof answer === "object" ? Object(answer).approved : answer;
  if (typeof approved !== "boolean") return undefined;
  return approved ? "approved" : "rejected";
}
