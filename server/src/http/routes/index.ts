import { z } from "zod";
import { describeApi } from "../openapi.ts";
import { jsonRoute, type Route } from "../route.ts";
import { ACCESS_ROUTES } from "./access.ts";
import { ANNOTATION_ROUTES } from "./annotation.ts";
import { AUDIT_ROUTES } from "./audit.ts";
import { EXPERIMENT_ROUTES } from "./experiments.ts";
import { EXPORT_ROUTES } from "./export.ts";
import { INGEST_ROUTES } from "./ingest.ts";
import { MCP_ROUTE } from "./mcp.ts";
import { PRIVACY_ROUTES } from "./privacy.ts";
import { PROBE_ROUTES } from "./probe.ts";
import { QUESTION_ROUTES } from "./questions.ts";
import { REVIEW_ROUTE } from "./review.ts";
import { SESSION_ROUTES } from "./sessions.ts";
import { SIGN_ON_ROUTES } from "./sign-on.ts";
import { TRIAGE_ROUTE } from "./triage.ts";

export const ROUTES: Route[] = [
  ...INGEST_ROUTES,
  ...QUESTION_ROUTES,
  ...EXPORT_ROUTES,
  ...ANNOTATION_ROUTES,
  TRIAGE_ROUTE,
  REVIEW_ROUTE,
  ...EXPERIMENT_ROUTES,
  ...ACCESS_ROUTES,
  ...SESSION_ROUTES,
  ...SIGN_ON_ROUTES,
  ...AUDIT_ROUTES,
  ...PRIVACY_ROUTES,
  ...PROBE_ROUTES,
  MCP_ROUTE,
  jsonRoute({
    name: "getOpenApi",
    method: "get",
    path: "/api/v1/openapi.json",
    scope: "read",
    summary: "This description.",
    gives: z.record(z.string(), z.unknown()),
    answer: async () => describeApi(ROUTES),
  }),
];
