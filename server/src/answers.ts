import {
  type API,
  type Ask,
  comparisonOf,
  type Question,
  scorecardOf,
  spellingsOf,
  survivalOf,
} from "@headwater/analyzer";
import type { Hop, InputOf, OutputOf, QuestionForm, SERVER_QUESTIONS } from "@headwater/model";
import { actsIn } from "@headwater/model";
import { askRun, read } from "./ask-run.ts";
import { checkRecords } from "./audit/check-records.ts";
import { readAccessLog } from "./privacy/access-log.ts";
import { readRules, shownHold } from "./privacy/rules.ts";
import type { Service } from "./service.ts";
import { trailOf } from "./trail.ts";

/** Bytes are the answer as JSON, which a route passes on unread. */
export type Answers<Forms extends Record<string, QuestionForm>> = {
  [Name in keyof Forms]: (service: Service, input: InputOf<Forms[Name]>) => Promise<OutputOf<Forms[Name]> | Uint8Array>;
};

const withTrail = <T>(answer: T, acrossRuns: Hop[]): T => (acrossRuns.length > 0 ? { ...answer, acrossRuns } : answer);

export const ANSWERS: Answers<typeof SERVER_QUESTIONS & Pick<typeof API, "why" | "blame" | "diagnosis">> = {
  async why(service, { run: name, ...query }) {
    const run = await service.store.resolveRun(name);
    const why = await askRun(service, run, { ask: "why", query });
    return withTrail(why, await trailOf(service, run, [why.event]));
  },
  async blame(service, { run: name, ...query }) {
    const run = await service.store.resolveRun(name);
    const blame = await askRun(service, run, { ask: "blame", query });
    const ends = blame.attribution
      ? [blame.attribution.surface, ...blame.attribution.suspects.slice(0, 1).map(({ event }) => event)]
      : [];
    return withTrail(blame, await trailOf(service, run, ends));
  },
  async diagnosis(service, { run: name }) {
    const run = await service.store.resolveRun(name);
    const diagnosis = await askRun(service, run, { ask: "diagnosis" });
    return withTrail(diagnosis, await trailOf(service, run, actsIn(diagnosis)));
  },
  runs: (service, filter) => service.listRuns(filter),
  facets: async (service, query) => (await service.search()).facets(query),
  steps: async (service, filter) => (await service.search()).steps(filter),
  incidents: async (service, filter) => (await service.search()).incidents(filter),
  trackRecord: async (service, query) => (await service.search()).trackRecord(query),
  async coverage({ search, serverJudge, store }, scope) {
    const { checks, reviews } = await search();
    return {
      checks: await checks(scope),
      judge: (await serverJudge?.standing()) ?? null,
      judgeFailure: serverJudge ? await store.judgeHealth.lastFailure() : null,
      ...(await reviews(scope)),
    };
  },
  blastRadius: async (service, query) =>
    (await service.search()).blastRadius(query, query.value === undefined ? [] : spellingsOf(query.value)),
  resourceEdges: async (service, { run, limit }) => (await service.search()).resourceEdges(run, limit),
  state: (service, { run }) => service.ask(run, { ask: "state", query: { nowMs: Date.now() } }),
  diff: async (service, { run, other }) =>
    service.ask(run, { ask: "diff", query: await askRun(service, other, { ask: "outline" }) }),
  trends: async (service, query) => (await service.search()).trends(query),
  compare: async (service, query) => comparisonOf(query, await (await service.cohorts()).matchTasks(query)),
  survival: async (service, filter) => survivalOf(await (await service.cohorts()).survivalCounts(filter)),
  scorecard: async (service, filter) => scorecardOf(await (await service.cohorts()).agentTotals(filter)),
  sealLog: ({ store }, { from = 0 }) => store.seals.page(from),
  recordCheck: ({ store }, { after }) => checkRecords(store, after),
  checkpoint: ({ sealLog }) => sealLog.checkpoint(),
  accessLog: ({ store }, { before = Number.MAX_SAFE_INTEGER, limit = 100 }) => readAccessLog(store, before, limit),
  retention: async ({ store }) => (await readRules(store)).retention,
  holds: async ({ store }) => ({ project: store.project, holds: (await readRules(store)).holds.map(shownHold) }),
};

export type AnyAnswers = Partial<Record<string, (service: Service, input: never) => Promise<unknown>>>;

/** A question that has no function in `answers` is one for the run's analysis. */
export function answerOn(service: Service, answers: AnyAnswers, name: string, input: unknown): Promise<unknown> {
  const own = answers[name];
  if (own) return own(service, input as never);
  const { run, ...query } = input as { run: string };
  return service.ask(run, { ask: name, query } as Question);
}

export function askOf(service: Service): Ask {
  return async (name, input) => read(await answerOn(service, ANSWERS, name, input));
}
