import type { Rule } from "./rule.ts";
import { streaksOfSameCalls } from "./same-calls.ts";

const POLLS = 5;
const PAUSE = 10_000_000_000n;

const streaks = streaksOfSameCalls(PAUSE);

export const busyWait: Rule = {
  name: "busy-wait",
  finds: "Five calls had the same input and result, under 10 s apart.",
  severity: "medium",
  basis: "inferred",
  advice: "Wait for the event, or poll with a growing pause.",
  find: (run) =>
    run
      .survey(streaks)
      .flatMap((events) =>
        events.length >= POLLS && events[0].status === "ok"
          ? { message: `was called ${events.length} times with no pause, and gave the same result each time.`, events }
          : [],
      ),
};
