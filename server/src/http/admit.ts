import { AccessError, DEFAULT_PROJECT } from "@headwater/model";
import type { Request } from "express";
import { type Access, bearerOf } from "../access/access.ts";
import type { Caller, Scope } from "../access/caller.ts";
import { cookieIn, projectCookie } from "./cookies.ts";
import { HttpError } from "./problem.ts";

const ANYONE: Caller = { actor: { kind: "anonymous" }, project: DEFAULT_PROJECT, scope: "public" };
const PROXY_HEADERS = ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

/** Says who sent a request, or throws an `AccessError`. It reads no body. */
export async function admit(req: Request, scope: Scope, access: Access, publicUrl: string): Promise<Caller> {
  const { authorization, origin, host } = req.headers;
  // A page elsewhere can borrow a browser's cookie, or its place on the network. It cannot borrow a key.
  const isOwn =
    origin === undefined || [`http://${host}`, `https://${host}`, new URL(publicUrl).origin].includes(origin);
  if (!isOwn && !bearerOf(authorization))
    throw new AccessError(
      403,
      `This server takes no requests from the Origin "${origin}". If that is its own address, give it as --public-url.`,
    );
  if (scope === "public") return ANYONE;
  const session = cookieIn(req, access.sessions.cookieName);
  const person = session && !bearerOf(authorization) ? await access.sessions.personOf(session) : undefined;
  const project = cookieIn(req, projectCookie(access));
  const caller = access.admit({ authorization, session, person, project, isProxied: isProxied(req) }, scope);
  // Tabs share their cookies, so one may still show a project that another has left. It says which it shows.
  const shown = req.get("x-headwater-project") ?? caller.project;
  if (shown !== caller.project)
    throw new HttpError(
      409,
      `This page shows another project, and this browser is now in ${caller.project}. Reload the page.`,
    );
  return caller;
}

/** As it comes, nginx adds no header and even rewrites the Host. But it speaks HTTP/1.0, as no browser or exporter does. */
function isProxied({ headers, httpVersion }: Request): boolean {
  return httpVersion === "1.0" || PROXY_HEADERS.some((name) => name in headers);
}
