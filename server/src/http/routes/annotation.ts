import { Annotation, NewAnnotation, NewScore, Score } from "@headwater/model";
import { jsonRoute, type Route } from "../route.ts";

export const ANNOTATION_ROUTES: Route[] = [
  jsonRoute({
    name: "annotateRun",
    method: "post",
    path: "/api/v1/runs/{id}/annotations",
    scope: "review",
    summary:
      "Confirm or dismiss a finding, confirm or correct a run's cause, or add a note or a score. The report lists them.",
    body: { schema: NewAnnotation, noun: "annotation", example: '{ "by": "kim", "note": "Checked." }' },
    gives: Annotation,
    answer: ({ service, caller, params, body }) => service.annotate(caller, params.id, body),
  }),
  jsonRoute({
    name: "scoreRun",
    method: "post",
    path: "/api/v1/runs/{id}/scores",
    scope: "review",
    summary: "Add an outcome or a named score, such as a thumbs-down or an evaluator's result. The report lists them.",
    body: { schema: NewScore, noun: "score", example: '{ "name": "feedback", "label": "thumbs_down" }' },
    gives: Score,
    answer: ({ service, caller, params, body }) => service.score(caller, params.id, body),
  }),
];
