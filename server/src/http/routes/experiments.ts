import {
  CaseQuery,
  ExperimentJob,
  ExperimentQuery,
  InputError,
  PlannedExperiment,
  RunExperiments,
} from "@headwater/model";
import { askRun } from "../../ask-run.ts";
import { caseText } from "../../experiment/case-text.ts";
import { listExperiments, planExperiment, startExperiment } from "../../experiment/on-request.ts";
import { parseQuery } from "../query.ts";
import { jsonRoute, type Route } from "../route.ts";

const BODY = { schema: ExperimentQuery, noun: "experiment", example: '{ "event": "6" }' };

export const EXPERIMENT_ROUTES: Route[] = [
  jsonRoute({
    name: "planExperiment",
    method: "post",
    path: "/api/v1/runs/{id}/experiments/plan",
    scope: "read",
    summary: "What an experiment would try, its expected cost, and what the trace lacks. It calls no model.",
    body: BODY,
    gives: PlannedExperiment,
    answer: ({ service, params, body }) => planExperiment(service, params.id, body),
  }),
  jsonRoute({
    name: "startExperiment",
    method: "post",
    path: "/api/v1/runs/{id}/experiments",
    scope: "review",
    summary:
      "Start asking the server's replay model a decision again, without each source or with a fix. It answers at once, and a repeated request joins the first.",
    body: BODY,
    gives: ExperimentJob,
    answer: ({ service, caller, params, body }) => startExperiment(service, caller, params.id, body),
  }),
  jsonRoute({
    name: "listExperiments",
    method: "get",
    path: "/api/v1/runs/{id}/experiments",
    scope: "read",
    summary: "A run's stored experiments, and the progress of those that are under way.",
    gives: RunExperiments,
    answer: ({ service, params }) => listExperiments(service, params.id),
  }),
  {
    name: "exportCase",
    method: "get",
    path: "/api/v1/runs/{id}/case",
    scope: "read",
    summary: "The case for a step or a finding, by default the worst, as the YAML file that `headwater test` runs.",
    query: CaseQuery,
    gives: ["application/yaml"],
    handler: (service) => async (req, res) => {
      const query = parseQuery(CaseQuery, req.query) as CaseQuery;
      const { cases, skipped } = await askRun(service, `${req.params.id}`, { ask: "cases", query });
      if (cases.length === 0) throw new InputError(skipped.join(" "));
      res.attachment("case.yaml").set("Cache-Control", "no-store").type("application/yaml");
      res.send(await caseText(cases[0]));
    },
  },
];
