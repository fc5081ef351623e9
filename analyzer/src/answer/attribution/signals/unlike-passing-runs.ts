import { listed, oneLine, plural } from "@headwater/model";
import { maxBy } from "../../../common/collections.ts";
import { type Event, isAction } from "../../../read/event.ts";
import { alwaysDone, effectsDone, type Trait, traitsOf } from "../../measures/traits.ts";
import { type Clue, earliestFirst, type Signal } from "./signal.ts";

/** Looking at something more seldom does harm, and nor does a call that was refused. */
const UNCHANGED_WORLD = 0.25;
/** What was left undone has no step, so it is laid at the surface, and yields to a step that did something else. */
const OMISSION = 0.6;

/** What this run did that no passing run of its task did, by its Ochiai score; and what they all did and it did not. */
export const unlikePassingRuns: Signal = function* (failure) {
  const { spectrum, steps, candidates, surface } = failure;
  if (!spectrum?.passed) return;
  const counts = new Map(spectrum.traits.map(([trait, passed, failed]) => [trait, { passed, failed }]));
  const traits = new Map(steps.filter(isAction).map((action) => [action, traitsOf(failure, action)]));
  const own = new Set([...traits.values()].flatMap((list) => list.map(({ key }) => key)));
  // Runs that have no tool in common share only the name of a task.
  if (own.size > 0 && counts.size > 0 && !spectrum.traits.some(([trait]) => own.has(trait))) return;

  const allFailed = spectrum.failed + 1;
  const failedWith = ({ key }: Trait): number => (counts.get(key)?.failed ?? 0) + 1;
  const passing = plural(spectrum.passed, "passing run");
  const clues = candidates.flatMap((event): Clue[] => {
    const unlike = traits.get(event)?.filter(({ key }) => !counts.get(key)?.passed) ?? [];
    const trait = maxBy(unlike, failedWith);
    if (!trait) return [];
    // failed / sqrt(allFailed * (failed + passed)), where passed is 0.
    const ochiai = Math.sqrt(failedWith(trait) / allFailed);
    const seen = `in 0 of ${passing} of this task, and ${failedWith(trait)} of ${allFailed} failing`;
    return [{ event, strength: ochiai, reason: `${deed(event, trait)}, as happened ${seen}` }];
  });
  const changed = ({ event }: Clue): boolean => event.effect !== undefined && event.status !== "error";
  yield* earliestFirst(clues.filter(changed));
  for (const clue of earliestFirst(clues.filter((clue) => !changed(clue))))
    yield { ...clue, strength: clue.strength * UNCHANGED_WORLD };

  const done = effectsDone(failure);
  const shortfalls = [...alwaysDone(spectrum)].flatMap(([tool, least]) => {
    const times = done.get(tool)?.length ?? 0;
    return times >= least
      ? []
      : `${oneLine(tool, 60)} (done ${plural(times, "time")} here, and at least ${least} in each of those)`;
  });
  // An error that ended the run explains by itself why the rest was not done.
  if (shortfalls.length > 0 && surface.status !== "error") {
    const reason = `the run ended short of what ${spectrum.passed} of ${passing} of this task got done: ${listed(shortfalls.sort())}`;
    yield { event: surface, strength: OMISSION, reason };
  }
};

function deed({ name, status }: Event, { of, leaf }: Trait): string {
  const tool = oneLine(name, 60);
  if (leaf)
    return `the agent gave ${tool} ${oneLine(JSON.stringify(leaf.value), 60)} as ${oneLine(leaf.key, 40) || "its input"}`;
  if (of === "status")
    return `the call of ${tool} ${status === "ok" ? "succeeded" : status === "error" ? "failed" : "gave no result"}`;
  return of === "shape" ? `the agent called ${tool} with this set of arguments` : `the agent called ${tool}`;
}
