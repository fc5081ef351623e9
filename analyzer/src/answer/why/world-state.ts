import { stepName, type Why } from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { shellCommandOf } from "../../link/actions/access.ts";
import { overwriterOf } from "../../link/actions/staleness.ts";
import { wasInHand } from "../../link/grounds/records.ts";
import { duration } from "../../link/phrases.ts";
import type { Run } from "../../link/run.ts";
import type { Edge } from "../../read/edge.ts";
import { type Event, hasRealTime } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { inferred, stated } from "./statements.ts";

const OBSERVES = new Set(["tool", "validation", "world", "memory"]);
const RELIANCE = new Set(["value", "declared", "evidence"]);

/** The observations that an event relied on, how old they were, and whether anything overwrote them first. */
export function worldState({ steps }: Run, event: Event, grounds: Why["grounds"]): Why["worldState"] {
  const edges = event.causes.filter(
    ({ from, kind, relation }) => (RELIANCE.has(kind) || relation === "acts-on") && OBSERVES.has(from.kind),
  );
  const all = unique(edges.map((edge) => edge.from))
    .sort((a, b) => a.index - b.index)
    .map((seen) => ({
      seen,
      ageMs: hasRealTime(seen) && hasRealTime(event) ? Math.max(0, Number(event.start - seen.end) / 1e6) : null,
      overwriter: overwriterOf(steps, seen, event, (writer) => !isOwnEdit(writer, event)),
    }));
  const observations = all.filter(
    ({ seen, overwriter }) => !overwriter || !wasReadAgain(steps, seen, overwriter, event, edges),
  );
  const isTold = (seen: Event): boolean => grounds.statements.some(({ events }) => events.includes(seen.id));
  const untold = observations.filter(({ seen, ageMs, overwriter }) => ageMs !== null || overwriter || !isTold(seen));
  const statements = untold.map(({ seen, ageMs, overwriter }) => {
    const say = edges.some((edge) => edge.from === seen && edge.basis === "declared") ? stated : inferred;
    const text = `It relied on ${stepName(seen)}${ageMs === null ? "" : `, which was ${duration(ageMs)} old`}`;
    return overwriter
      ? inferred(`${text}, but ${stepName(overwriter)} had since changed that data.`, seen, overwriter)
      : say(`${text}.`, seen);
  });
  return {
    observations: observations.map(({ seen, ageMs, overwriter }) => ({
      event: seen.id,
      ageMs,
      overwrittenBy: overwriter?.id ?? null,
    })),
    statements,
  };
}

/** An agent knows what it has itself put in a file with an editor. */
function isOwnEdit(writer: Event, user: Event): boolean {
  const isEdit = writer.kind === "tool" && !!writer.target?.startsWith("file:") && !shellCommandOf(writer);
  return isEdit && writer.delegation === user.delegation;
}

/** A later look took its place. A record's must still hold the values that were taken from the earlier one. */
function wasReadAgain(steps: Event[], seen: Event, overwriter: Event, user: Event, edges: Edge[]): boolean {
  const taken = edges.flatMap(({ from, kind, evidence = [] }) => (from === seen && kind === "value" ? evidence : []));
  const covers = (again: Event): boolean =>
    !!seen.reads?.every(({ id }) => again.reads?.some((read) => read.id === id)) &&
    (!!again.target?.startsWith("file:") || taken.every(({ value }) => textOf(again.output).includes(`${value}`)));
  return steps
    .slice(overwriter.step, (user.step ?? 1) - 1)
    .some((again) => again.status === "ok" && !again.effect && wasInHand(again, user) && covers(again));
}
