import type { Argument, Why } from "@headwater/model";
import { findMisreadings } from "../attribution/misreadings.ts";
import { count } from "../collections.ts";
import type { Event } from "../events/event.ts";
import { toRunEvent } from "../events/to-run-event.ts";
import { capitalized, ending, listed, quoted, stepName } from "../phrases.ts";
import type { Run } from "../run.ts";
import { argumentsOf } from "../values/arguments.ts";
import { authorization } from "./authorization.ts";
import { idempotency } from "./idempotency.ts";
import { priorAttempts } from "./prior-attempts.ts";
import { result } from "./result.ts";
import { inferred } from "./statements.ts";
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
    result: result(run, event),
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
  const events = run.events.filter(({ id }) => cited.has(id));
  return {
    event: event.id,
    summary: [
      opening(
        event,
        events.find(({ id }) => id === parts.trigger.event),
      ),
      cautions[0]?.text ?? groundingSentence(args),
    ]
      .join(" ")
      .trim(),
    ...parts,
    arguments: args,
    gaps: run.gaps.list(({ index }) => index <= event.index),
    events: events.map(toRunEvent),
  };
}

function opening(event: Event, cause: Event | undefined): string {
  const subject = capitalized(stepName(event));
  if (event.kind === "input") return `${subject} said ${quoted(event.input)}`;
  const origin = !cause
    ? ""
    : cause === event.retryOf
      ? ` It was a retry of step ${cause.step ?? cause.name}.`
      : ` It was set off by ${stepName(cause)}.`;
  return `${subject} ${ending(event)}.${origin}`;
}

function groundingSentence(args: Argument[]): string {
  const ungrounded = args.filter(({ grounding }) => grounding === "ungrounded");
  if (ungrounded.length > 0)
    return `The trace holds no source for ${listed(ungrounded.map(({ value }) => quoted(value, 40)))}.`;
  if (args.some(({ grounding }) => grounding === "unknown"))
    return "The trace cannot tell where some of its values came from.";
  return count(args, ({ grounding }) => grounding !== "trivial") > 0 ? "Each specific value in it has a source." : "";
}
