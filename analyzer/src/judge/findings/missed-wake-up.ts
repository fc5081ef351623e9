import { duration } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import type { Survey } from "../../link/surveys.ts";
import type { Sleep } from "../../link/turns/wake-ups.ts";

import type { Rule } from "./rule.ts";

/** News of what was awaited may be recorded a few steps after waking. */
const LOOK_AHEAD = 20;
const MIN_GRACE_MS = 300_000;

export const missedWakeUp: Rule = {
  name: "missed-wake-up",
  finds: "A declared wait outlasted its deadline or its event by 5 minutes and a tenth of its length.",
  severity: "medium",
  advice: "Check the timer or subscription that should have woken the run.",
  *find(run) {
    for (const sleep of run.sleeps) {
      const { due, grace } = deadlineOf(run, sleep);
      // A file does not say what time it is now.
      const woke =
        sleep.wokeAt === undefined
          ? lastHeardMs(run) + (Number.isFinite(run.silenceMs) ? run.silenceMs : 0)
          : Number(sleep.wokeAt) / 1e6;
      if (!(woke >= due + grace)) continue;
      const message =
        sleep.wokeAt === undefined
          ? "is overdue, and the run has not woken."
          : `ended ${duration(woke - due)} after it was due.`;
      yield { message, events: [sleep.wait, sleep.resume] };
    }
  },
};

/** The silence at which a run that still sleeps becomes overdue. */
export function silenceUntilOverdue(run: Run, silenceMs: number): number | null {
  const silences = run.sleeps
    .filter(({ wokeAt }) => wokeAt === undefined)
    .map((sleep) => deadlineOf(run, sleep))
    .map(({ due, grace }) => Math.ceil(due + grace - lastHeardMs(run)));
  return silences.filter((silence) => silence > silenceMs && Number.isFinite(silence)).sort((a, b) => a - b)[0] ?? null;
}

/** It is due at its `until`, or when what it is named after happens. Without either, never. */
function deadlineOf({ steps }: Run, { wait, resume }: Sleep): { due: number; grace: number } {
  const awaited =
    wait.details?.wait?.for === "event"
      ? steps
          .slice(wait.step, wait.status === "waiting" ? undefined : (resume?.step ?? wait.step ?? 0) + LOOK_AHEAD)
          .find(({ kind, name }) => kind === "world" && name === wait.name)
      : undefined;
  const times = [wait.details?.wait?.until, awaited?.details?.world?.occurredAt].map((time) =>
    time ? Date.parse(time) : Number.POSITIVE_INFINITY,
  );
  const due = Math.min(...times, awaited ? Number(awaited.start) / 1e6 : Number.POSITIVE_INFINITY);
  return { due, grace: Math.max(MIN_GRACE_MS, (due - Number(wait.start) / 1e6) / 10) };
}

const lastEnd: Survey<{ at: bigint }> = (events) => {
  const last = { at: 0n };
  events.each(({ end }) => {
    if (end > last.at) last.at = end;
  }, last);
  return last;
};

function lastHeardMs({ survey }: Run): number {
  return Number(survey(lastEnd).at) / 1e6;
}
