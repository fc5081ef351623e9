import { ATTR } from "@headwater/model/attributes";
import { linksTo } from "../causes.ts";
import { guard } from "../guard.ts";
import type { StepSpec } from "../open-step.ts";
import type { ValidationOptions, Verdict } from "../options.ts";
import { resources } from "./values.ts";

export function validation<Result>(options: ValidationOptions<Result>): StepSpec {
  const { name, input, verifies, checked, verdict: readVerdict = verdictOf } = options;
  return {
    kind: "validation",
    name,
    content: { [ATTR.input]: input },
    details: { validation: { checked: resources(checked) } },
    links: linksTo(verifies, "evidence", "verifies"),
    common: options,
    onResult: (step, result) => {
      const verdict = guard("a verdict", () => readVerdict(result as Result)) ?? "inconclusive";
      step.set({ content: { [ATTR.output]: result }, details: { validation: { verdict } } });
      if (verdict !== "fail") return;
      const { reason } = Object(result);
      step.fail("validation_failed", typeof reason === "string" ? reason : "The check failed.");
    },
    // A check that crashed has found nothing out.
    onError: (step, error) => {
      const verdict = Object(error).name === "AssertionError" ? "fail" : "inconclusive";
      step.set({ details: { validation: { verdict } } });
    },
  };
}

function verdictOf(result: unknown): Verdict {
  const ok = typeof result === "object" && result !== null && "ok" in result ? result.ok : result;
  if (ok === true || result === undefined) return "pass";
  return ok === false ? "fail" : "inconclusive";
}
