// For the rules that weigh one step against the steps before it. Each step is weighed once, however the run grows.

import { push } from "../common/undo.ts";
import type { Run } from "../link/run.ts";
import type { Survey } from "../link/surveys.ts";
import { type Event, isAction, isRequest } from "../read/event.ts";
import { textOf } from "../read/payloads.ts";

/** A rule sees this many steps back, so that its cost does not grow with the run. */
const REACH = 200;

/** `weigh` may look only at the event and at earlier ones, and not at how they were recovered. */
export function atEach<Found>(
  test: (event: Event) => unknown,
  weigh: (event: Event, run: Run) => Found | undefined,
): (run: Run) => Found[] {
  const survey: Survey<Found[]> = (events, run) => {
    const all: Found[] = [];
    events.each((event) => {
      const found = event.step && test(event) ? weigh(event, run) : undefined;
      if (found) push(all, found);
    });
    return all;
  };
  return (run) => run.survey(survey);
}

export function stepsBefore({ steps }: Run, { step = 1 }: Event, reach = REACH): Event[] {
  return steps.slice(Math.max(0, step - 1 - reach), step - 1);
}

/** The steps since the person last spoke. */
export function roundBefore({ steps }: Run, { step = 1, request }: Event, reach = REACH): Event[] {
  return steps.slice(Math.max(request?.step ?? 0, step - 1 - reach), step - 1);
}

/** The steps until the person next speaks. */
export function roundAfter({ steps }: Run, { step = 0, round }: Event): Event[] {
  let end = step;
  while (end < step + REACH && steps[end]?.round === round && !isRequest(steps[end])) end++;
  return steps.slice(step, end);
}

export const isRead = (event: Event): boolean => isAction(event) && !event.effect && event.status === "ok";

const MAX_SAID = 4000;
const MAX_REQUESTS = 20;

export const saidIn = (request: Event | undefined): string => textOf(request?.input).slice(0, MAX_SAID);

/** What the person has said, the latest last. */
export function requestsBefore(run: Run, event: Event): string {
  const requests = stepsBefore(run, event).filter(isRequest).slice(-MAX_REQUESTS);
  const all = requests.length === 0 && event.request ? [event.request] : requests;
  return all.map(saidIn).join("\n");
}
