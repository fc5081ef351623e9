import { runsCommand } from "../../link/actions/access.ts";
import { ending } from "../../link/phrases.ts";
import { isError } from "../../read/event.ts";
import { isUnrecovered, wasHandled } from "../surface.ts";
import type { Rule } from "./rule.ts";

const LATEST = 20;

/** Such a run is completed, and raises no alert. This keeps it within reach of a search. */
export const reportedFailure: Rule = {
  name: "reported-failure",
  finds: "A call failed, and the agent told the user. The run does not count as failed.",
  severity: "low",
  basis: "inferred",
  provisional: true,
  excusedBy: "nothing",
  advice: "Nothing was hidden. If it happens often, look at the tool.",
  find: (run) =>
    run
      .where(isError)
      .slice(-LATEST)
      .filter(
        (error) =>
          error.round === run.steps.at(-1)?.round &&
          isUnrecovered(error) &&
          !runsCommand(error) &&
          wasHandled(run, error),
      )
      .slice(-1)
      .map((error) => ({ message: `${ending(error)}, and the agent told the person.`, events: [error] })),
};
