import { ATTR, isObject, type Json } from "@headwater/model";
import { readPrompt } from "../dialects/messages.ts";
import { type Event, eventInside, isRequest, isStep } from "../event.ts";

const REQUEST_KEYS = ["task", "query", "question", "message", "new_message"];

/** Where a trace holds no prompt, the input of its outermost span is what the person asked. */
export function addBareRequests(events: Event[]): Event[] {
  const requests = new Set(events.filter(isRequest).map((event) => event.input));
  if (requests.has(undefined)) return events;
  if (!events.some((event) => !isStep(event) && event.input !== undefined)) return events;
  const silent = new Set(events.filter(isStep).map(({ span }) => span.traceId));
  for (const event of events) if (event.prompt || isRequest(event)) silent.delete(event.span.traceId);
  if (silent.size === 0) return events;

  const covered = new Set<Event | undefined>();
  const entryPoints = new Map<string, string>();
  return events.flatMap((event) => {
    const { traceId } = event.span;
    if (!silent.has(traceId)) return event;
    const isInside = covered.has(event.parent) || isStep(event);
    const input = !isInside && hasOwnInput(event) ? requestIn(event.input) : undefined;
    if (isInside || input) covered.add(event);
    // A second request in one trace comes in the same way as the first. Any other is the next stage of a pipeline.
    if (!input || requests.has(input) || (entryPoints.get(traceId) ?? event.name) !== event.name) return event;
    entryPoints.set(traceId, event.name);
    return [event, eventInside(event, "request", event.start, { kind: "input", name: "user", role: "person", input })];
  });
}

/** Whether a framework's span records what it was called with. */
export function hasOwnInput({ input, prompt, span }: Event): boolean {
  if (span.attributes[ATTR.kind] !== undefined) return false;
  return prompt !== undefined || (isObject(input) ? Object.keys(input).length > 0 : Boolean(input));
}

function requestIn(input: Json | undefined): string | undefined {
  const named = isObject(input) ? REQUEST_KEYS.map((key) => input[key]).find(Boolean) : undefined;
  return readPrompt(named ?? input).findLast((message) => message.role === "user")?.text || undefined;
}
