import { readBody } from "@headwater/collector";
import { Annotation, checked, InputError, NewAnnotation } from "@headwater/model";
import { jsonRoute, type Route } from "./route.ts";

export const ANNOTATION_ROUTES: Route[] = [
  jsonRoute({
    name: "annotateRun",
    method: "post",
    path: "/api/v1/runs/{id}/annotations",
    summary: "Confirm or correct a run's cause, or add a note or a score. The report lists them.",
    accepts: NewAnnotation,
    gives: Annotation,
    async answer({ service, params, req }) {
      const given = jsonOf(await readBody(req, service.limits));
      return service.annotate(params.id, checked(NewAnnotation, given, "annotation"));
    },
  }),
];

function jsonOf(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    throw new InputError('The body must be JSON, such as { "by": "kim", "note": "Checked." }.');
  }
}
