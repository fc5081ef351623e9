import { parse } from "node:querystring";
import { API, ofRuns, WINDOWS } from "@headwater/analyzer";
import { CohortFilter, Cohorts, EventPage, EventPageQuery, Hop, type QuestionForm, SliceQuery } from "@headwater/model";
import { z } from "zod";
import { ANSWERS, type Answers, type AnyAnswers, answerOn } from "../../answers.ts";
import { trailOf } from "../../trail.ts";
import { parseQuery } from "../query.ts";
import { jsonRoute, type Route } from "../route.ts";

const FOR_UI = {
  eventPage: {
    path: "runs/{run}/events",
    summary: "A page of a run's events.",
    query: EventPageQuery,
    gives: EventPage,
  },
  trail: {
    path: "runs/{run}/trail",
    summary: "What some steps had from other runs, the nearest first.",
    query: z.strictObject({ event: z.union([z.string(), z.array(z.string()).max(20)]) }),
    gives: z.object({ hops: z.array(Hop) }),
  },
  cohorts: {
    path: "cohorts",
    summary: "The models, services, versions and agents that runs have.",
    query: CohortFilter,
    gives: Cohorts,
  },
} as const;

const UI_ANSWERS: Answers<typeof FOR_UI> = {
  eventPage(service, { run, slice: text, ...query }) {
    const slice = text ? parseQuery(SliceQuery, parse(text.replace(/^\?/, ""))) : undefined;
    return service.ask(run, { ask: "eventPage", query: { ...query, slice } });
  },
  trail: async (service, { run, event }) => ({
    hops: await trailOf(service, await service.store.resolveRun(run), [event].flat()),
  }),
  cohorts: async (service, filter) => (await service.cohorts()).values(filter),
};

export const QUESTION_ROUTES: Route[] = [
  ...routesOf("/api/v1", API, ANSWERS),
  ...routesOf("/api/ui", { ...ofRuns(WINDOWS), ...FOR_UI }, UI_ANSWERS),
];

function routesOf(base: string, forms: Record<string, QuestionForm>, answers: AnyAnswers): Route[] {
  return Object.entries(forms).map(([name, { path, summary, operation, query, gives }]) =>
    jsonRoute({
      name: operation ?? `get${name[0].toUpperCase()}${name.slice(1)}`,
      method: "get",
      path: `${base}/${path.replace("{run}", "{id}")}`,
      scope: "read",
      summary,
      query,
      gives,
      answer: ({ service, params: { id, ...params }, query }) =>
        answerOn(service, answers, name, { ...(id && { run: id }), ...params, ...query }),
    }),
  );
}
