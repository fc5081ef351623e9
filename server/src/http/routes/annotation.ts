import { Annotation, checked, NewAnnotation } from "@headwater/model";
import { readJsonBody } from "../json-body.ts";
import { jsonRoute, type Route } from "../route.ts";

export const ANNOTATION_ROUTES: Route[] = [
  jsonRoute({
    name: "annotateRun",
    method: "post",
    path: "/api/v1/runs/{id}/annotations",
    scope: "admin",
    summary: "Confirm or correct a run's cause, or add a note or a score. The report lists them.",
    accepts: NewAnnotation,
    gives: Annotation,
    async answer({ service, params, req }) {
      const given = await readJsonBody(req, service, '{ "by": "kim", "note": "Checked." }');
      return service.annotate(params.id, checked(NewAnnotation, given, "annotation"));
    },
  }),
];
