import { join } from "node:path";
import { otlpHttpHandler, refuseOtlp } from "@headwater/collector";
import { AccessError, type ServerRole } from "@headwater/model";
import express, { type Express, type RequestHandler } from "express";
import helmet from "helmet";
import type { Instance } from "../instance.ts";
import type { Services } from "../service.ts";
import { admit } from "./admit.ts";
import { HttpError, problemHandler } from "./problem.ts";
import type { Route } from "./route.ts";
import { ROUTES } from "./routes/index.ts";

const UI_PATHS = [
  "/",
  "/runs",
  "/runs/:id",
  "/incidents",
  "/blast-radius",
  "/effects",
  "/diff",
  "/admin",
  "/trends",
  "/compare",
  "/survival",
  "/scorecard",
];

const SELF = ["'self'"];
const NONE = ["'none'"];

// Helmet's defaults assume https. Here they would send the browser to a port that does not speak it.
const securityHeaders = helmet({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: SELF,
      imgSrc: [...SELF, "data:"],
      objectSrc: NONE,
      baseUri: NONE,
      formAction: SELF,
      frameAncestors: NONE,
    },
  },
});

export function createApp(instance: Instance, services: Services, guards: RequestHandler[]): Express {
  const uiDir = join(instance.distDir, "ui");
  const app = express();
  // Hashing a large report would hold up the thread that takes in traces.
  app.set("etag", false);
  app.use(observe(instance), securityHeaders, ...guards);

  for (const route of ROUTES)
    app[route.method](expressPath(route.path), onlyAs(route.role ?? "api", instance), serve(route, instance, services));
  for (const { path } of ROUTES) app.all(expressPath(path), wrongMethod(path));
  // Exporters send metrics to the same address unless told otherwise, and should hear why they are refused.
  app.all("/v1/metrics", otlpHttpHandler({ ...instance, signal: "metrics", accept: async () => {} }));

  // With `root`, a dot in the name of a folder above it does not hide the file.
  app.get(UI_PATHS, toPublicUrl(instance), onlyAs("api", instance), (_req, res) =>
    res.sendFile("index.html", { root: uiDir }),
  );
  app.use(express.static(uiDir, { index: false, redirect: false }));

  app.use((req) => {
    throw new HttpError(404, `There is no route ${req.method} ${req.path}. /api/v1/openapi.json lists them all.`);
  });
  app.use(problemHandler(instance.log));
  return app;
}

/** The one way to a project's service over HTTP. */
function serve({ scope, handler }: Route, { access, alerts }: Instance, services: Services): RequestHandler {
  return async (req, res, next) => {
    try {
      const caller = await admit(req, scope, access, alerts.publicUrl);
      const asker = new AbortController();
      res.once("close", () => res.writableFinished || asker.abort(new HttpError(499, "The client has gone.")));
      await handler(services(caller.project, asker.signal), caller)(req, res, next);
    } catch (error) {
      if (!(error instanceof AccessError)) throw error;
      if (error.status === 401) res.set("WWW-Authenticate", "Bearer");
      if (error.status === 429) res.set("Retry-After", "1");
      if (scope !== "ingest") throw error;
      refuseOtlp(req, res, error);
    }
  };
}

function expressPath(path: string): string {
  return path.replace(/\{(\w+)\}/g, ":$1");
}

function onlyAs(role: ServerRole | "any", { roles }: Instance): RequestHandler {
  return (_req, _res, next) => {
    if (role === "any" || roles.includes(role)) return next();
    throw new HttpError(404, `That is for the ${role} role, and this process runs only as ${roles.join(", ")}.`);
  };
}

/** An SDK links to its run at the address that it sends to, which may be a collector's. */
function toPublicUrl({ roles, publicUrl }: Instance): RequestHandler {
  return (req, res, next) => {
    if (roles.includes("api") || !publicUrl || new URL(publicUrl).host === req.headers.host) next();
    else res.redirect(publicUrl + req.originalUrl);
  };
}

function wrongMethod(path: string): RequestHandler {
  const allowed = ROUTES.filter((route) => route.path === path).map((route) => route.method.toUpperCase());
  return (req, res) => {
    res.set("Allow", allowed.join(", "));
    throw new HttpError(405, `${path} takes ${allowed.join(" or ")}, not ${req.method}.`);
  };
}

function observe({ metrics, log }: Instance): RequestHandler {
  return (req, res, next) => {
    const stopTimer = metrics.requests.startTimer();
    res.once("finish", () => {
      // The route's pattern, because ids would make a label, and a log line, out of users' text.
      const labels = { method: req.method, route: String(req.route?.path ?? "other"), status: res.statusCode };
      log.debug({ ...labels, seconds: stopTimer(labels) }, "Answered a request.");
    });
    next();
  };
}
