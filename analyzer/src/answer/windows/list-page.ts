import type { ListEntries, ListPage, ListQuery, Report } from "@headwater/model";
import { boundedGap } from "./citations.ts";

const LISTS: { [List in keyof ListEntries]: (report: Report, of: string | undefined) => ListEntries[List][] } = {
  effects: ({ effects }, of) => only(effects, of, ({ event }) => event).map(({ arguments: _, ...effect }) => effect),
  findings: ({ findings }, of) => only(findings, of, ({ rule, severity }) => `${rule} ${severity}`),
  gaps: ({ gaps }) => gaps.map(boundedGap),
  breaches: ({ drift }) => drift.series.filter(({ breaches }) => breaches?.length),
  revisions: ({ drift }) => drift.revisions,
  reanchorDue: ({ drift }) => drift.reanchorDue,
  rounds: ({ expansion }, of) => only(expansion.rounds, of, ({ round }) => `${round}`),
  roundSteps({ events, expansion }, of) {
    const wasted = new Set(expansion.wasted);
    return events
      .filter(({ step, round }) => step !== undefined && round === Number(of))
      .map((step) => ({ ...step, wasted: wasted.has(step.id) }));
  },
};

export function listPage(report: Report, { list, of, offset = 0, limit = 200 }: ListQuery): ListPage {
  const entries = LISTS[list](report, of);
  return { entries: entries.slice(offset, offset + limit), total: entries.length };
}

function only<T>(entries: T[], key: string | undefined, keyOf: (entry: T) => string): T[] {
  return key === undefined ? entries : entries.filter((entry) => keyOf(entry) === key);
}
