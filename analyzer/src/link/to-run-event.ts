import {
  ATTR,
  type EventSource,
  isObject,
  oneLine,
  type RunEvent,
  STEP_NAME_LENGTH,
  withoutTerminalCodes,
} from "@headwater/model";
import { unique } from "../common/collections.ts";
import { position } from "../read/dialects/fields.ts";
import { type Event, isMetered } from "../read/event.ts";
import { textOf } from "../read/payloads.ts";
import { FILE_KEY } from "./actions/access.ts";
import { usageOf } from "./cost/usage.ts";

const PREVIEW_LENGTH = 200;

const previewOf = (text: string): string => oneLine(withoutTerminalCodes(text), PREVIEW_LENGTH);

export function toRunEvent(event: Event): RunEvent {
  const { name, preview, error, recovered } = captionOf(event);
  return {
    id: event.id,
    kind: event.kind,
    name,
    subject: event.subject,
    status: event.status,
    step: event.step,
    parent: event.parent?.id,
    round: event.round,
    loop: event.loop,
    attempt: event.attempt,
    start: `${event.start}`,
    end: `${event.end}`,
    actor: event.actor,
    role: event.role,
    model: event.model,
    task: event.task,
    goal: event.goal,
    tags: event.tags,
    preview,
    resultPreview: speaks(event) || event.output === undefined ? undefined : previewOf(textOf(event.output)),
    error,
    recovered,
    effect: event.effect ? true : undefined,
    reads: event.reads,
    writes: event.writes,
    usage: isMetered(event) || event.usage?.costUsd !== undefined ? usageOf([event]) : undefined,
    details: event.details,
    inferred: event.inferred?.slice(),
    source: sourceOf(event),
  };
}

/** What a list of events shows of each. */
export function captionOf(event: Event): Pick<RunEvent, "name" | "preview" | "error" | "recovered"> {
  const said = textOf(speaks(event) ? event.output : subjectFirst(event));
  const calls = said ? undefined : event.reply?.calls.map((call) => call.name).join(", ");
  return {
    name: oneLine(event.name, STEP_NAME_LENGTH),
    preview: previewOf(calls ? `asks for ${calls}` : said),
    error: event.error && previewOf(event.error),
    recovered: event.status === "error" ? event.recoveredBy !== undefined : undefined,
  };
}

/** A file's path would otherwise be lost behind its content. */
function subjectFirst({ input, subject }: Event): Event["input"] {
  const key = subject && isObject(input) && Object.keys(input).find((key) => FILE_KEY.test(key));
  return key ? { [key]: input[key], ...input } : input;
}

function speaks({ kind }: Event): boolean {
  return kind === "model" || kind === "output";
}

function sourceOf({ span, folded, kind, requestedBy }: Event): EventSource {
  const others = folded ? unique(folded.map(({ spanId }) => spanId)).filter((id) => id && id !== span.spanId) : [];
  const own = position(span.attributes[ATTR.sourceMessage]);
  return {
    traceId: span.traceId,
    spanId: span.spanId,
    foldedSpanIds: others.length > 0 ? others : undefined,
    // For code in a reply, the call was made in the model's message, and the event's own is the result.
    message: position(requestedBy?.span.attributes[ATTR.sourceMessage]) ?? own,
    resultMessage:
      position(span.attributes[ATTR.sourceResultMessage]) ??
      (kind !== "input" && span.attributes[ATTR.kind] === "input" ? own : undefined),
  };
}
