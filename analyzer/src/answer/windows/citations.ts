import type { Gap, RunEvent, Statement, Why } from "@headwater/model";
import { LONGEST_LIST } from "./opening.ts";

/** A call that polls can have thousands of earlier attempts. */
const MOST_STATEMENTS = 200;

const figure = (amount: number): string => amount.toLocaleString("en");

/** One gap can concern every event of a run. */
export function boundedGap(gap: Gap): Gap {
  if (gap.events.length <= LONGEST_LIST) return gap;
  const message = `${gap.message} The first ${LONGEST_LIST} of its ${figure(gap.events.length)} events are listed.`;
  return { ...gap, message, events: gap.events.slice(0, LONGEST_LIST) };
}

/** A long part keeps its start and its end, and says what it leaves out. `events` gains those that gaps cite. */
export function boundedWhy(why: Why, ofRun: RunEvent[]): Why {
  const leftOut = new Set<string>();
  function bounded<Part extends { statements: Statement[] }>(part: Part): Part {
    const statements = [...part.statements];
    if (statements.length <= MOST_STATEMENTS) return part;
    const surplus = statements.length - MOST_STATEMENTS;
    const text = `Of ${figure(statements.length)} entries, ${figure(surplus)} in the middle are left out. The command “headwater why” gives them all.`;
    for (const { events } of statements.splice(MOST_STATEMENTS / 2, surplus)) for (const id of events) leftOut.add(id);
    return { ...part, statements: [{ text, events: [], inferred: false }, ...statements] };
  }
  const parts = {
    findings: bounded(why.findings),
    trigger: bounded(why.trigger),
    grounds: bounded(why.grounds),
    priorAttempts: bounded(why.priorAttempts),
    idempotency: bounded(why.idempotency),
    authorization: bounded(why.authorization),
    worldState: bounded(why.worldState),
    result: bounded(why.result),
  };
  const stillCited = [
    ...Object.values(parts).flatMap(({ statements }) => statements.flatMap(({ events }) => events)),
    ...why.arguments.flatMap(({ origin = [], alternatives = [], derivation }) =>
      [origin, alternatives, derivation?.origins ?? []].flat(),
    ),
  ];
  for (const id of [why.event, ...stillCited]) leftOut.delete(id);
  const isKept = (id: string): boolean => !leftOut.has(id);
  const { priorAttempts, worldState } = parts;
  const gaps = why.gaps.map(boundedGap);
  const cited = new Set([...why.events.map(({ id }) => id).filter(isKept), ...gaps.flatMap(({ events }) => events)]);
  return {
    ...why,
    ...parts,
    priorAttempts: { ...priorAttempts, events: priorAttempts.events.filter(isKept) },
    worldState: { ...worldState, observations: worldState.observations.filter(({ event }) => isKept(event)) },
    gaps,
    events: ofRun.filter(({ id }) => cited.has(id)),
  };
}
