import { Review } from "@headwater/model";
import { reviewOnRequest } from "../../judge/on-request.ts";
import { jsonRoute, type Route } from "../route.ts";

export const REVIEW_ROUTE: Route = jsonRoute({
  name: "reviewRun",
  method: "post",
  path: "/api/v1/runs/{id}/review",
  scope: "review",
  summary: "Have the server's judge review a run now, unless it has. Its findings join the report.",
  gives: Review,
  answer: ({ service, params }) => reviewOnRequest(service, params.id),
});
