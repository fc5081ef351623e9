import { type Attribution, type Brief, oneLine } from "@headwater/model";
import type { Run } from "../../link/run.ts";
import type { Event } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";

const FULL_LENGTH = 4000;
const LINE_LENGTH = 160;
/** In a longer run, only this many steps around those in question get a line. */
const MAX_LINES = 300;

/** Every step on one line, and in full: the request, the surface, the suspects and their evidence. */
export function brief({ steps }: Run, { surface, suspects }: Attribution): Brief {
  const request = steps.find((event) => event.role === "person");
  const inFull = new Set([
    request?.id,
    surface,
    ...suspects.flatMap(({ event, evidence }) => [event, ...evidence.slice(0, 2)]),
  ]);
  const anchors = steps.flatMap((event, at) => (inFull.has(event.id) ? at : []));
  const reach = steps.length <= MAX_LINES ? MAX_LINES : MAX_LINES / (2 * anchors.length);
  const isNear = (at: number): boolean => anchors.some((anchor) => Math.abs(anchor - at) <= reach);
  const lines = steps.flatMap((event, at) => {
    if (!isNear(at)) return at === 0 || isNear(at - 1) ? "(steps left out)" : [];
    const reasons = suspects.find((suspect) => suspect.event === event.id)?.reasons.join(" ");
    const notes = [event.id === surface && "THE FAILURE SHOWED HERE", reasons && `SUSPECT: ${reasons}`].filter(Boolean);
    return [line(event, inFull.has(event.id) ? FULL_LENGTH : LINE_LENGTH), ...notes.map((note) => `  ${note}`)];
  });
  return { text: lines.join("\n") };
}

/** The trace's text is quoted as JSON, so that it cannot pose as another step or as a note. */
function line({ step, kind, role, actor, name, status, input, output, error }: Event, length: number): string {
  const quote = (payload: Event["input"]): string => JSON.stringify(oneLine(textOf(payload), length));
  const parts = [
    `Step ${step}: ${role ?? kind}`,
    kind !== "model" && kind !== "input" && quote(name),
    actor && `by ${quote(actor)}`,
    status !== "ok" && `[${status}]`,
    input !== undefined && quote(input),
    (output || error) && `-> ${quote(output || error)}`,
  ];
  return parts.filter(Boolean).join(" ");
}
