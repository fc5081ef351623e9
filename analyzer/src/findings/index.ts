import type { Finding } from "@headwater/model";
import { ids } from "../events/event.ts";
import type { Run } from "../run.ts";
import { duplicateEffect } from "./duplicate-effect.ts";
import type { Rule } from "./rule.ts";
import { ungroundedArgument } from "./ungrounded-argument.ts";

const RULES: Rule[] = [duplicateEffect, ungroundedArgument];

export function findings(run: Run): Finding[] {
  return RULES.flatMap(({ name, severity, advice, find }) =>
    Array.from(find(run), (found) => ({
      rule: name,
      severity: found.severity ?? severity,
      message: found.message,
      advice,
      events: ids(found.events),
    })),
  );
}
