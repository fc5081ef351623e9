import { isDismissed, type StoredExperiment, type Why } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { argumentsOf } from "../../link/values/arguments.ts";
import type { Event } from "../../read/event.ts";
import type { Judged } from "../attribution/signals/signal.ts";
import { authorization } from "./authorization.ts";
import { experimentsPart } from "./experiments.ts";
import { findingsPart } from "./findings.ts";
import { grounds } from "./grounds.ts";
import { idempotency } from "./idempotency.ts";
import { priorAttempts } from "./prior-attempts.ts";
import { result } from "./result.ts";
import { summarize } from "./summary.ts";
import { trigger } from "./trigger.ts";
import { worldState } from "./world-state.ts";

export function why(run: Judged, event: Event, experiments: StoredExperiment[]): Why {
  const args = argumentsOf(event, run.uses[event.index], run.policy);
  const citing = run.findings.filter(({ events }) => events.includes(event.id));
  const own = citing.filter(({ events }) => events[0] === event.id);
  const standing = own.filter((finding) => !isDismissed(finding));
  const { origin, ...setOff } = trigger(run, event, standing);
  const given = grounds(run, event);
  const parts = {
    findings: findingsPart(run, unique([...own, ...citing])),
    experiments: experimentsPart(run, event, experiments, run.tests ?? []),
    trigger: setOff,
    grounds: given,
    priorAttempts: priorAttempts(run, event),
    idempotency: idempotency(run, event),
    authorization: authorization(run, event, setOff.event),
    worldState: worldState(run, event, given),
    result: result(event),
  };
  const cited = new Set([
    event.id,
    parts.trigger.event,
    ...Object.values(parts).flatMap(({ statements }) => statements.flatMap(({ events }) => events)),
    ...given.documents.map(({ event }) => event),
    ...args.flatMap(({ origin, alternatives = [], derivation }) => [
      origin,
      ...alternatives,
      ...(derivation?.origins ?? []),
    ]),
  ]);
  const events = unique([...cited].map((id) => (id ? run.withId(id) : undefined))).sort((a, b) => a.index - b.index);
  return {
    event: event.id,
    summary: summarize(run, event, { origin, args, findings: standing, grounds: given }),
    ...parts,
    arguments: args,
    gaps: run.gaps.list(({ index }) => index <= event.index),
    events: events.map(run.shown),
  };
}
