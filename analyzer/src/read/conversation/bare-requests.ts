import { ATTR, isObject, type Json } from "@headwater/model";
import { flatMap } from "../../common/collections.ts";
import { Expected, type Stream } from "../../common/flow.ts";
import { UndoableMap, UndoableSet } from "../../common/undo.ts";
import { readPrompt } from "../dialects/messages.ts";
import { type Event, eventInside, isRequest, isStep } from "../event.ts";
import { textOf } from "../payloads.ts";

const REQUEST_KEYS = ["task", "query", "question", "message", "new_message"];

/**
 * The input of a trace's outermost span is what the person asked, if the trace holds no prompt, or if the program looked
 * it up before it prompted a model. The prompt is then the program's own, with what it found pasted in.
 */
export function addBareRequests(events: Stream<Event>): Stream<Event> {
  if (!events.mayHave((event) => !isStep(event) && event.input !== undefined)) return events;
  const requests = new UndoableSet<Event["input"]>();
  const traces = new UndoableMap<string, "silent" | "voiced">();
  const lookedUp = new UndoableSet<string>();
  const offered = new UndoableMap<Event, string | undefined>();
  const expected = new Expected();
  events.each((event) => {
    const { traceId } = event.span;
    if (isRequest(event)) {
      requests.add(event.input);
      expected.arrive(`said ${textOf(event.input)}`);
    }
    const was = traces.get(traceId);
    if (event.kind === "tool" && was !== "voiced" && typeof event.input === "string") {
      lookedUp.add(`${traceId} ${event.input}`);
      expected.arrive(`said ${event.input}`);
    }
    const is = event.prompt || isRequest(event) ? "voiced" : (was ?? (isStep(event) ? "silent" : undefined));
    if (is && is !== was) {
      traces.set(traceId, is);
      expected.arrive(`${is} ${traceId}`);
    }
    if (is === "voiced" || isStep(event) || !hasOwnInput(event)) return;
    offered.set(event, requestIn(event.input));
    const causes = [`silent ${traceId}`, `voiced ${traceId}`, `said ${offered.get(event)}`];
    if (offered.get(event)) for (const cause of causes) expected.add(cause, event);
  });
  const hidesRequests = events.relyOn(() => requests.has(undefined));

  const covered = new UndoableSet<Event | undefined>();
  const entryPoints = new UndoableMap<string, string>();
  const withRequest = (event: Event): Event | Event[] => {
    const { traceId } = event.span;
    const isInside = covered.has(event.parent) || isStep(event);
    const input = isInside ? undefined : offered.get(event);
    if (isInside || input) covered.add(event);
    const isBare = input && (traces.get(traceId) === "silent" || lookedUp.has(`${traceId} ${input}`));
    if (!isBare || hidesRequests || requests.has(input)) return event;
    // A second request in one trace comes in the same way as the first. Any other is the next stage of a pipeline.
    if ((entryPoints.get(traceId) ?? event.name) !== event.name) return event;
    entryPoints.set(traceId, event.name);
    return [event, eventInside(event, "request", event.start, { kind: "input", name: "user", role: "person", input })];
  };
  return events.map((batch) => flatMap(batch, withRequest));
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
