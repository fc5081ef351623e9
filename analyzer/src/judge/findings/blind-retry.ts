import { ending } from "../../link/phrases.ts";
import { classOfError } from "../error-class.ts";

import type { Rule } from "./rule.ts";
import { streaksOfSameCalls } from "./same-calls.ts";

const BACKOFF = 30_000_000_000n;

const streaks = streaksOfSameCalls(BACKOFF);

export const blindRetry: Rule = {
  name: "blind-retry",
  finds: "Three calls had the same input and error, under 30 s apart, or five if the error looks transient.",
  severity: "medium",
  basis: "inferred",
  advice: "Change something before trying again: read the error, or back off.",
  find: (run) =>
    run.survey(streaks).flatMap((events) => {
      if (events[0].status !== "error") return [];
      // The same call may well work next time where the error says so.
      const passes = ["timeout", "transient-tool"].includes(classOfError(events[0]));
      return events.length >= (passes ? 5 : 3)
        ? { message: `${ending(events[0])}, and was tried ${events.length - 1} more times unchanged.`, events }
        : [];
    }),
};
