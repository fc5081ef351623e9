import type { Contract } from "@headwater/model";
import { onUndo, push, UndoableSet } from "../../common/undo.ts";
import type { Survey } from "../../link/surveys.ts";
import type { Edge } from "../../read/edge.ts";
import { type Event, isAction, isRequest } from "../../read/event.ts";
import { leavesOf, textOf, textWords, visitPayload } from "../../read/payloads.ts";

const STEM_LENGTH = 5;
const MAX_TEXT = 2000;
const COMMON = new Set(
  "about after again also could from have here into just like make need only over pleas shoul some than thank that them then there these they this true false want what when which will with would your".split(
    " ",
  ),
);

/** The tools by which an agent only ends its work, or gives its final answer. */
const ENDS_WORK =
  /^(?:attempt_?completion|(?:(?:give|provide|submit)_?)?final_?(?:answer|result|response|output)|submit(?:_?answer)?|(?:complete|finish|end)_?task|task_?(?:completed?|done)|finish|done|terminate)$/i;

export const endsWork = ({ kind, name }: Event): boolean => kind === "tool" && ENDS_WORK.test(name);

const carriesData = ({ kind }: Edge): boolean =>
  kind !== "context" && kind !== "prompted" && kind !== "requested" && kind !== "authority";

interface Goals {
  isOffGoal(action: Event, contract: Contract): boolean;
}

export const namesGoal = ({ goal }: Event, { goals }: Contract): boolean => goal !== undefined && goals !== undefined;

/**
 * Tells the actions that serve no current goal. One that names its goal is taken at its word. For the rest it is an
 * estimate, and a lenient one: an action serves if data joins it to what a person said or was told, or if they share a term.
 */
export const goalsServed: Survey<Goals> = (events, { authority }) => {
  const terms = new UndoableSet<string>();
  const serves = (event: Event): boolean => {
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
  };

  /** By event index: data reaches it from one that serves; data from it reaches such a one, or a reply. */
  const [isFed, feeds]: boolean[][] = [[], []];
  events.each((event) => {
    const inherits = event.causes.some((edge) => carriesData(edge) && isFed[edge.from.index]);
    push(isFed, isAction(event) ? inherits || serves(event) : serves(event) || inherits);
    push(feeds, false);
    const isReply =
      event.kind === "output" || (event.kind === "model" && !event.reply?.calls.length) || endsWork(event);
    const reached = isFed[event.index] || isReply ? [event] : [];
    for (let next = reached.pop(); next; next = reached.pop()) {
      if (feeds[next.index]) continue;
      const { index } = next;
      feeds[index] = true;
      onUndo(() => (feeds[index] = false));
      for (const edge of next.causes) if (carriesData(edge) && !feeds[edge.from.index]) reached.push(edge.from);
    }
  });

  return {
    isOffGoal(action, contract) {
      if (namesGoal(action, contract)) return !contract.goals?.includes(action.goal ?? "");
      // With no arguments, or nothing asked for, there is nothing to judge it by.
      return (
        !feeds[action.index] && (terms.size > 0 || contract.goals !== undefined) && leavesOf(action.input).length > 0
      );
    },
  };
};

function termsIn(text: string): string[] {
  if (text === "") return [];
  const terms: string[] = [];
  for (const word of textWords(text.slice(0, MAX_TEXT))) {
    const stem = word.slice(0, STEM_LENGTH);
    if (word.length >= 4 && !COMMON.has(stem)) terms.push(stem);
  }
  return terms;
}
