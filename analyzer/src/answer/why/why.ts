import type { Why } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { findMisreadings } from "../../judge/values/misreadings.ts";
import type { Run } from "../../link/run.ts";
import { argumentsOf } from "../../link/values/arguments.ts";
import type { Event } from "../../read/event.ts";
import { authorization } from "./authorization.ts";
import { idempotency } from "./idempotency.ts";
import { priorAttempts } from "./prior-attempts.ts";
import { result } from "./result.ts";
import { inferred } from "./statements.ts";
import { summarize } from "./summary.ts";
import { trigger } from "./trigger.ts";
import { worldState } from "./world-state.ts";

export function why(run: Run, event: Event): Why {
  const args = argumentsOf(event, run.uses[event.index]);
  const parts = {
    trigger: trigger(run, event),
    priorAttempts: priorAttempts(run, event),
    idempotency: idempotency(run, event),
    authorization: authorization(run, event),
    worldState: worldState(run, event),
    result: result(event),
  };
  const cautions = findMisreadings(run, [event]).map((misreading) =>
    inferred(`The agent ${misreading.description}.`, misreading.source, misreading.reader),
  );
  parts.worldState.statements.push(...cautions);
  const cited = new Set([
    event.id,
    parts.trigger.event,
    ...Object.values(parts).flatMap(({ statements }) => statements.flatMap(({ events }) => events)),
    ...args.flatMap(({ origin, alternatives = [], derivation }) => [
      origin,
      ...alternatives,
      ...(derivation?.origins ?? []),
    ]),
  ]);
  const events = unique([...cited].map((id) => (id ? run.withId(id) : undefined))).sort((a, b) => a.index - b.index);
  return {
    event: event.id,
    summary: summarize(
      run,
      event,
      events.find(({ id }) => id === parts.trigger.event),
      args,
      cautions,
    ),
    ...parts,
    arguments: args,
    gaps: run.gaps.list(({ index }) => index <= event.index),
    events: events.map(run.shown),
  };
}
