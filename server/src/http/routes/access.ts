import { AccessError, ApiKey, allows, CreatedKey, KeyList, NewKey, ProjectName, Session } from "@headwater/model";
import type { CookieOptions, Request } from "express";
import { z } from "zod";
import { bearerOf } from "../../access/access.ts";
import type { Caller } from "../../access/caller.ts";
import { SESSION_MS } from "../../access/sessions.ts";
import type { Service } from "../../service.ts";
import { sessionIn } from "../admit.ts";
import { jsonRoute, type Route } from "../route.ts";

export const ACCESS_ROUTES: Route[] = [
  jsonRoute({
    name: "listKeys",
    method: "get",
    path: "/api/v1/keys",
    scope: "admin",
    summary: "The project's keys, oldest first, without their text.",
    query: z.strictObject({ project: ProjectName.optional() }),
    gives: KeyList,
    answer: async ({ service, caller, query }) => ({ keys: await service.access.keyring.list(caller, query.project) }),
  }),
  jsonRoute({
    name: "createKey",
    method: "post",
    path: "/api/v1/keys",
    scope: "admin",
    summary: "Make a key of the project. Only this reply holds its text.",
    body: { schema: NewKey, noun: "key", example: '{ "name": "checkout", "scope": "ingest" }' },
    gives: CreatedKey,
    answer: ({ service, caller, body }) => service.access.keyring.create(caller, body),
  }),
  jsonRoute({
    name: "revokeKey",
    method: "post",
    path: "/api/v1/keys/{keyId}/revoke",
    scope: "admin",
    summary: "End a key, and the sessions that began with it.",
    gives: ApiKey,
    answer: ({ service, caller, params }) => service.access.keyring.revoke(caller, params.keyId),
  }),
  jsonRoute({
    name: "getSession",
    method: "get",
    path: "/api/ui/session",
    scope: "read",
    summary: "Who the server takes this browser for.",
    gives: Session,
    answer: async ({ caller, service }) => sessionOf(caller, service),
  }),
  jsonRoute({
    name: "getSignInTerms",
    method: "get",
    path: "/api/ui/sign-in",
    scope: "public",
    summary: "Whether a browser can go on without a key.",
    gives: z.object({ keysNeeded: z.boolean() }),
    answer: async ({ service }) => ({ keysNeeded: service.access.keysNeeded }),
  }),
  jsonRoute({
    name: "signIn",
    method: "post",
    path: "/api/ui/sign-in",
    scope: "read",
    summary: "Trade the key in the Authorization header for a cookie.",
    gives: Session,
    async answer({ service, caller, req, res }) {
      // If a session could begin another, it would never end.
      if (caller.actor.kind !== "key" || !bearerOf(req.headers.authorization))
        throw new AccessError(401, 'To sign in, send a key as "Authorization: Bearer KEY".');
      const { cookieName, begin } = service.access.sessions;
      res.cookie(cookieName, begin(caller.actor.id, caller.project), { ...cookieOptions(req), maxAge: SESSION_MS });
      return sessionOf(caller, service);
    },
  }),
  jsonRoute({
    name: "signOut",
    method: "post",
    path: "/api/ui/sign-out",
    scope: "public",
    summary: "End the session, for every copy of its cookie.",
    gives: z.object({}),
    async answer({ service, req, res }) {
      await service.access.sessions.end(sessionIn(req, service.access) ?? "");
      res.clearCookie(service.access.sessions.cookieName, cookieOptions(req));
      return {};
    },
  }),
];

function sessionOf({ project, scope, actor }: Caller, { serverJudge }: Service): Session {
  return {
    project,
    scope: scope as Session["scope"],
    canWrite: allows(scope, "review"),
    judge: serverJudge?.model,
    keyName: actor.kind === "key" ? actor.name : null,
  };
}

function cookieOptions(req: Request): CookieOptions {
  // TLS ends at a proxy. Whoever lies about it harms only their own cookie.
  const secure = [req.get("origin"), req.get("x-forwarded-proto")].some((value) => value?.startsWith("https"));
  return { httpOnly: true, sameSite: "strict", secure };
}
