import { oneLine, type RunState, type RunStatus } from "@headwater/model";
import { Leases } from "../authority/leases.ts";
import { underPolicy } from "../authority/revisions.ts";
import { maxBy, unique } from "../collections.ts";
import { type Event, ids, isRequest, isStep } from "../events/event.ts";
import { isPause } from "../events/pauses.ts";
import { textOf } from "../events/payloads.ts";
import type { Run } from "../run.ts";

const MAY_GO_ON = new Set<RunStatus>(["running", "waiting", "suspended", "blocked", "compensating", "handed-off"]);

/** `nowMs` is given, as the records do not say what time it is. */
export function runState(run: Run, status: RunStatus, nowMs: number): RunState {
  const open = MAY_GO_ON.has(status) || status === "lost" ? openEvents(run) : [];
  const waits = waitsAmong(open);
  const timed = waits.flatMap(({ event, until }) =>
    until ? { event, at: until, inMs: Date.parse(until) - nowMs } : [],
  );
  // Nothing is at work in a run that has fallen silent.
  const alive = new Set(status === "lost" ? [] : open);
  const effects: RunState["effects"] = { done: [], pending: [], failed: [], unknown: [] };
  for (const event of run.steps.filter(({ effect }) => effect)) {
    const ended = event.status === "ok" ? "done" : event.status === "error" ? "failed" : undefined;
    effects[ended ?? (alive.has(event) ? "pending" : "unknown")].push(event.id);
  }
  return {
    status,
    at: new Date(nowMs).toISOString(),
    goals: goalsOf(run),
    inProgress: ids([...alive].filter((event) => isStep(event) && event.status === "running")),
    waits,
    nextWakeUp: maxBy(timed, ({ inMs }) => -inMs) ?? null,
    budget: budgetOf(run),
    leases: leasesOf(run, nowMs),
    effects,
  };
}

/** What has not ended. A resume ends what an earlier process left open, and a new request ends a pause. */
function openEvents({ events }: Run): Event[] {
  const resumed = events.findLastIndex(({ kind }) => kind === "resume");
  const asked = events.findLastIndex(isRequest);
  return events.filter(
    (event) =>
      (event.status === "running" || event.status === "waiting") &&
      event.index > (isPause(event) ? Math.max(asked, resumed) : resumed),
  );
}

function waitsAmong(open: Event[]): RunState["waits"] {
  const waiting = open.filter(({ status }) => status === "waiting");
  // A pause is thrown through each span around it. The innermost one is the wait.
  const around = new Set<Event>();
  for (const event of waiting)
    for (let above = event.parent; above && !around.has(above); above = above.parent) around.add(above);
  return waiting
    .filter((event) => !(isPause(event) && around.has(event)))
    .map(({ id, kind, details }) => ({
      event: id,
      for: kind === "wait" ? (details?.wait?.for ?? "unknown") : "human",
      until: details?.wait?.until,
      by: details?.approval?.by,
    }));
}

function goalsOf({ authority, policy, steps }: Run): RunState["goals"] {
  const intent = authority.revisions.findLast(({ oversteps }) => oversteps.length === 0)?.event;
  const contract = intent?.details?.intent?.contract;
  const { goals = [] } = underPolicy(contract, policy);
  if (goals.length > 0) return goals.map((text) => ({ text, event: contract?.goals && intent?.id, inferred: false }));
  const requests = [steps.find(isRequest), steps.findLast(isRequest)].filter((request) => request !== undefined);
  return unique(requests).map(({ id, input }) => ({ text: oneLine(textOf(input), 500), event: id, inferred: true }));
}

function budgetOf({ events }: Run): RunState["budget"] {
  const [limits, used] = (["limit", "after"] as const).map(
    (field) => new Map(events.flatMap(({ details }) => Object.entries(details?.budget?.[field] ?? {}))),
  );
  return unique([...limits.keys(), ...used.keys()]).map((unit) => ({
    unit,
    used: used.get(unit) ?? null,
    limit: limits.get(unit) ?? null,
  }));
}

function leasesOf({ steps }: Run, nowMs: number): RunState["leases"] {
  const leases = new Leases();
  for (const event of steps) if (event.kind === "lease") leases.note(event);
  return leases.asOf(nowMs).map(({ id, event, state, scopes, expiresAt }) => ({
    id,
    event: event.id,
    state,
    scopes,
    leftMs: state === "live" && expiresAt ? Date.parse(expiresAt) - nowMs : undefined,
  }));
}
