import { walk } from "../../link/graph/graph.ts";
import type { Run } from "../../link/run.ts";
import { type Event, isAction, isRequest } from "../../read/event.ts";
import type { Link } from "../../read/link.ts";
import { leavesOf, textOf, textWords, visitPayload } from "../../read/payloads.ts";

const STEM_LENGTH = 5;
const MAX_TEXT = 2000;
const COMMON = new Set(
  "about after again also could from have here into just like make need only over pleas shoul some than thank that them then there these they this true false want what when which will with would your".split(
    " ",
  ),
);

/**
 * The actions that serve no current goal. One that names its goal is taken at its word. For the rest it is an estimate,
 * and a lenient one: an action serves if data joins it to what a person said or was told, or if they share a term.
 */
export function offGoalActions(run: Run): { offGoal: Set<Event>; isEstimate: boolean } {
  const { steps, authority } = run;
  const carriesData = ({ kind }: Link): boolean =>
    kind !== "context" && kind !== "prompted" && kind !== "requested" && kind !== "authority";
  const terms = new Set<string>();
  const serving = steps.filter((event) => {
    // A harness may spell a short command out in a message of its own.
    const asked =
      isRequest(event) || (event.kind === "input" && event.request)
        ? textOf(event.input)
        : event.kind === "intent"
          ? textOf(event.details?.intent?.contract?.goals)
          : "";
    if (asked !== "") for (const term of termsIn(asked)) terms.add(term);
    if (!isAction(event)) return isRequest(event) || event.kind === "plan";
    const goals = termsIn(textOf(authority.standings.get(event)?.contract.goals));
    let said = event.name;
    if (event.input !== undefined) visitPayload(event.input, (value) => (said += ` ${value ?? ""}`));
    return termsIn(said).some((term) => terms.has(term) || goals.includes(term));
  });
  const fed = walk(run, serving, "impact", carriesData);
  const replies = steps.filter(
    (event) => event.kind === "output" || (event.kind === "model" && !event.reply?.calls.length),
  );
  const feeding = walk(run, fed.events.concat(replies), "causes", carriesData);

  const offGoal = new Set<Event>();
  let isEstimate = false;
  for (const [action, { contract }] of authority.standings) {
    if (action.goal !== undefined && contract.goals) {
      if (!contract.goals.includes(action.goal)) offGoal.add(action);
      continue;
    }
    isEstimate = true;
    // With no arguments, or nothing asked for, there is nothing to judge it by.
    if (!feeding.has(action) && leavesOf(action.input).length > 0 && (terms.size > 0 || contract.goals))
      offGoal.add(action);
  }
  return { offGoal, isEstimate };
}

function termsIn(text: string): string[] {
  if (text === "") return [];
  const terms: string[] = [];
  for (const word of textWords(text.slice(0, MAX_TEXT))) {
    const stem = word.slice(0, STEM_LENGTH);
    if (word.length >= 4 && !COMMON.has(stem)) terms.push(stem);
  }
  return terms;
}
