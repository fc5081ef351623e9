import { type Diagnosis, type Finding, groupBy, type Opening, type Report, type RunEvent } from "@headwater/model";
import { tally } from "./tally.ts";

/** Up to this many events, the whole report is quick to send and to read. */
const WHOLE_UP_TO = 3_000;
export const LONGEST_LIST = 50;
const FIRST_FINDINGS = 5;
const STRETCHES = 200;

export function opening(report: Report, steps: RunEvent[], worst: Finding | undefined, diagnosis: Diagnosis): Opening {
  const {
    events,
    effects,
    gaps,
    findings,
    expansion: { rounds },
  } = report;
  const size = Math.ceil(steps.length / STRETCHES) || 1;
  const whole = events.length <= WHOLE_UP_TO;
  return {
    report: whole ? report : abridged(report, diagnosis),
    cutAt: whole ? null : LONGEST_LIST,
    totals: {
      events: events.length,
      steps: steps.length,
      effects: effects.length,
      gaps: gaps.length,
      rounds: rounds.length,
    },
    worst: shortened(worst),
    diagnosis: whole ? diagnosis : shortened(diagnosis),
    findingGroups: findingGroups(findings),
    largestRound: rounds.reduce((most, round) => Math.max(most, round.effectiveEvents + round.wastedEvents), 0),
    stretches: Array.from({ length: Math.ceil(steps.length / size) }, (_, at) =>
      tally(steps.slice(at * size, (at + 1) * size)),
    ),
  };
}

function findingGroups(findings: Finding[]): Opening["findingGroups"] {
  const groups = groupBy(findings, ({ rule, severity }) => `${rule} ${severity}`);
  return [...groups.values()].map((found) => ({ entries: found.slice(0, FIRST_FINDINGS), total: found.length }));
}

function abridged(report: Report, { attribution }: Diagnosis): Report {
  const short = shortened({ ...report, events: [], edges: [] });
  const { effects, findings, gaps } = short;
  const cited = new Set([
    attribution?.surface,
    attribution?.lastCheckpoint,
    ...(attribution?.suspects.map(({ event }) => event) ?? []),
    ...effects.map(({ event }) => event),
    ...[
      attribution?.contaminated,
      attribution?.lastingEffects,
      ...(attribution?.suspects.flatMap(({ evidence, path }) => [evidence, path]) ?? []),
      ...[...findings, ...gaps].map(({ events }) => events),
    ].flatMap((ids) => ids?.slice(0, 6)),
  ]);
  return { ...short, events: report.events.filter(({ id }) => cited.has(id)) };
}

/** Cuts every list, at any depth, so that one added to the report later is bounded too. */
export function shortened<T>(value: T): T {
  if (Array.isArray(value)) return value.slice(0, LONGEST_LIST).map(shortened) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, shortened(inner)])) as T;
}
