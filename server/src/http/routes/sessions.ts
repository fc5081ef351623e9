import {
  AccessError,
  NotFoundError,
  type PersonSession,
  ProjectName,
  Session,
  SessionList,
  SessionsToEnd,
  SignInTerms,
} from "@headwater/model";
import { z } from "zod";
import { bearerOf } from "../../access/access.ts";
import { type Caller, personName } from "../../access/caller.ts";
import { shownTo } from "../../access/people.ts";
import { rolesOf } from "../../access/roles.ts";
import { KEY_SESSION_MS } from "../../access/sessions.ts";
import type { Service } from "../../service.ts";
import { cookieIn, cookieOptions, projectCookie } from "../cookies.ts";
import { jsonRoute, type Route } from "../route.ts";
import { SIGN_ON_PATH } from "./sign-on.ts";

/** A person's choice of project outlasts their session. */
const CHOICE_MS = 365 * 86_400_000;

export const SESSION_ROUTES: Route[] = [
  jsonRoute({
    name: "listSessions",
    method: "get",
    path: "/api/v1/sessions",
    scope: "admin",
    summary:
      "The sessions of the people who have a role in the project, newest first. A key's sessions end with the key.",
    gives: SessionList,
    answer: async ({ service, caller }) => ({ sessions: await sessionsIn(service, caller) }),
  }),
  jsonRoute({
    name: "endSessions",
    method: "post",
    path: "/api/v1/sessions/end",
    scope: "admin",
    summary:
      "End one session, or all of one person's, in this project, and list those that were ended. Your own end in " +
      "every project. The person can sign in again.",
    body: { schema: SessionsToEnd, noun: "request", example: '{ "subject": "00u1a2b3c4" }' },
    gives: SessionList,
    async answer({ service, caller, body }) {
      const { actor, project } = caller;
      const rules = service.access.signOn?.rules ?? [];
      const named = (await service.access.sessions.ofPeople()).filter(
        (one) => (one.id === body.id || one.subject === body.subject) && rolesOf(one, rules).has(project),
      );
      const sessions = named.flatMap((session) => shownTo(caller, session, rules) ?? []);
      if (sessions.length === 0) throw new NotFoundError("No such session is in force in this project.");
      const ends = named.map((session) => {
        const isOwn = actor.kind === "person" && actor.subject === session.subject;
        // One with no other role ends wholly, or a later rule could bring it back.
        return service.access.sessions.end(session, isOwn || rolesOf(session, rules).size === 1 ? undefined : project);
      });
      // Shutting someone out must not wait for the log, or fail with it.
      const logged = service
        .logAccess(caller, "session.end", { of: personName(sessions[0]), sessions: sessions.length })
        .catch((err) => service.log.error({ err }, "The end of a session is not in the access log."));
      await Promise.all([...ends, logged]);
      return { sessions };
    },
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
    name: "switchProject",
    method: "post",
    path: "/api/ui/project",
    scope: "read",
    summary: "Move this browser to another of the person's projects.",
    body: { schema: z.strictObject({ project: ProjectName }), noun: "request", example: '{ "project": "shop" }' },
    gives: z.object({ project: z.string() }),
    async answer({ service, caller, body: { project }, req, res }) {
      const { access } = service;
      if (!sessionOf(caller, service).projects.includes(project))
        throw new AccessError(403, `You have no role in the project ${project}.`);
      res.cookie(projectCookie(access), project, { ...cookieOptions(req, access), maxAge: CHOICE_MS });
      return { project };
    },
  }),
  jsonRoute({
    name: "getSignInTerms",
    method: "get",
    path: "/api/ui/sign-in",
    scope: "public",
    summary: "Whether a browser can go on without a key, and where single sign-on begins.",
    gives: SignInTerms,
    async answer({ service }) {
      const { keysNeeded, signOn } = service.access;
      return { keysNeeded, signOnUrl: signOn ? signOn.publicUrl + SIGN_ON_PATH : null };
    },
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
      const options = { ...cookieOptions(req, service.access), maxAge: KEY_SESSION_MS };
      res.cookie(cookieName, begin(caller.actor.id, caller.project), options);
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
    async answer({ service: { access }, req, res }) {
      const { cookieName, signOut } = access.sessions;
      await signOut(cookieIn(req, cookieName) ?? "");
      res.clearCookie(cookieName, cookieOptions(req, access));
      return {};
    },
  }),
];

async function sessionsIn({ access }: Service, caller: Caller): Promise<PersonSession[]> {
  const rules = access.signOn?.rules ?? [];
  return (await access.sessions.ofPeople()).flatMap((session) => shownTo(caller, session, rules) ?? []);
}

function sessionOf({ project, scope, actor }: Caller, { access, serverJudge }: Service): Session {
  const person = actor.kind === "person" ? actor : undefined;
  return {
    project,
    projects: person ? [...rolesOf(person, access.signOn?.rules ?? []).keys()] : [project],
    scope: scope as Session["scope"],
    judge: serverJudge?.model,
    keyName: actor.kind === "key" ? actor.name : null,
    person: person ? { name: person.name, subject: person.subject, email: person.email || null } : null,
  };
}
