import { stepName } from "@headwater/model";
import { count, flatMap } from "../../../common/collections.ts";
import { once } from "../../../common/once.ts";
import { ending } from "../../../link/phrases.ts";
import type { Event } from "../../../read/event.ts";
import { textOf, textWords } from "../../../read/payloads.ts";
import { programOf } from "../material.ts";
import { type Clue, earliestFirst, type Failure, type Signal } from "./signal.ts";

/** A step that gave nothing to go on: its program failed, its lookup was empty, or it had to be asked for again. */
export const fruitlessStep: Signal = (failure) => {
  const models = failure.candidates.filter((event) => event.kind === "model");
  const programs = flatMap(models, (event): Clue | Clue[] => {
    const program = programOf(event);
    if (program?.status !== "error" && !(program && isEmpty(program))) return [];
    return {
      event,
      strength: 1,
      reason: `the agent's program ${program.status === "error" ? ending(program) : "printed nothing"}`,
      evidence: [program],
    };
  });
  return earliestFirst([...programs, ...emptyLookups(failure), ...askedAgain(models)]);
};

function isEmpty({ status, output }: Event): boolean {
  if (typeof output === "object" && output !== null) return status === "ok" && Object.keys(output).length === 0;
  const printed = textOf(output)
    .replace(/^exit ?code.*\n(?:.*output:)?/i, "")
    .trim();
  return status === "ok" && output !== undefined && /^(?:|\[\]|\{\}|None|null)$/.test(printed);
}

function emptyLookups({ candidates }: Failure): Clue[] {
  const lookups = candidates.filter(
    (event) =>
      event.kind === "tool" &&
      !event.effect &&
      event.output !== "" &&
      isEmpty(event) &&
      event.requestedBy?.reply?.calls.length !== 0,
  );
  return lookups.map((event) => ({ event, strength: 0.6, reason: "the lookup came back empty", class: "resource" }));
}

/** How many messages later a repeated request still counts as the same one. */
const REPEAT_WINDOW = 5;

/** One agent asks another, and soon asks nearly the same again. The onset of that loop is the answer in between. */
function askedAgain(models: Event[]): Clue[] {
  if (models.every(({ actor }) => actor === models[0].actor)) return [];
  const words = models.map((model) =>
    once(() => new Set(textWords(textOf(model.output).slice(0, 2000)).filter((word) => word.length > 3))),
  );
  return models.flatMap((request, at) => {
    const following = models.slice(at + 1, at + 1 + REPEAT_WINDOW);
    const answer = following.find((model) => model.actor !== request.actor);
    if (!answer) return [];
    const asked = words[at]();
    if (asked.size <= 5 || asked.size >= 60) return [];
    const repeat = following.find((model, offset) => {
      if (model.index <= answer.index || model.actor !== request.actor) return false;
      const again = words[at + 1 + offset]();
      return 3 * count([...again], (word) => asked.has(word)) > asked.size + again.size;
    });
    return repeat
      ? {
          event: answer,
          strength: 1,
          reason: `the answer fell short, so that ${stepName(repeat)} had to ask again`,
          evidence: [request, repeat],
        }
      : [];
  });
}
