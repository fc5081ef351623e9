import { ATTR, type RunStatus } from "@headwater/model";
import { maxBy } from "./collections.ts";
import { amount } from "./dialects/fields.ts";
import { type Event, isStep } from "./events/event.ts";

/** A run that declares no end has settled after this much silence. */
const QUIET_MS = 30_000;
const MISSED_HEARTBEATS = 3;

export interface Standing {
  status: RunStatus;
  /** The silence at which the status would change with no new record. */
  changesAtSilenceMs: number | null;
}

export function standingOf(events: Event[], hasFailed: boolean, silenceMs: number): Standing {
  const until = (ms: number, before: RunStatus, after: RunStatus): Standing =>
    silenceMs < ms ? { status: before, changesAtSilenceMs: ms } : { status: after, changesAtSilenceMs: null };
  const last = events.findLast(isStep);
  const whole = events.findLast((event) => event.kind === "run");
  if (whole?.status === "running") {
    const waits = events.some((event) => event.status === "waiting" && event.index > whole.index);
    const heartbeat = amount(whole.span.attributes[ATTR.heartbeat]) ?? QUIET_MS;
    return until(heartbeat * MISSED_HEARTBEATS, waits ? "waiting" : "running", "lost");
  }

  const declared = whole?.details?.run?.status;
  const paused =
    last?.status === "waiting" ||
    maxBy(events, (event) => Number(event.end) + (event.status === "waiting" ? 1e9 : 0))?.status === "waiting";
  const ended: RunStatus =
    declared && declared !== "completed"
      ? declared
      : hasFailed
        ? "failed"
        : !declared && paused
          ? "waiting"
          : "completed";
  // A root span leaves last, so while it is missing the trace may still be going.
  const latestTrace = events.at(-1)?.span.traceId;
  const rootHasEnded = events.some(
    ({ span }) => span.traceId === latestTrace && span.signal === "span" && span.parentSpanId === "",
  );
  return until(whole || rootHasEnded ? 0 : QUIET_MS, "running", ended);
}
