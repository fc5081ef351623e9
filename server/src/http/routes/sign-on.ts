// The two steps of single sign-on. Both answer with a redirect, and a failure goes back to the page that was asked for.
import { NotFoundError, oneLine, type SignOnFailure } from "@headwater/model";
import type { CookieOptions, Request, Response } from "express";
import { z } from "zod";
import type { Access } from "../../access/access.ts";
import type { Service } from "../../service.ts";
import { cookieIn, cookieOptions } from "../cookies.ts";
import type { Route } from "../route.ts";

export const SIGN_ON_PATH = "/auth/sign-in";
const CALLBACK_PATH = "/auth/callback";
const ATTEMPT_MS = 15 * 60_000;
/** It travels in a cookie, and a proxy may allow 4 KB for all of a reply's headers. */
const LONGEST_RETURN = 1500;

const Pending = z.object({ nonce: z.string(), verifier: z.string(), page: z.string() });

export const SIGN_ON_ROUTES: Route[] = [
  {
    name: "beginSignOn",
    method: "get",
    path: SIGN_ON_PATH,
    scope: "public",
    summary: "Send a browser to the identity provider. `return` is the page to come back to.",
    gives: ["text/plain"],
    handler: (service) => async (req, res) => {
      const { publicUrl, provider } = signOnOf(service);
      const page = pageOnSite(req.query.return, publicUrl);
      try {
        const { url, attempt } = await provider.begin(publicUrl + CALLBACK_PATH, "anew" in req.query);
        const { state, ...secrets } = attempt;
        const pending = new URLSearchParams({ ...secrets, page }).toString();
        const options = { ...attemptCookieOptions(req, service.access), maxAge: ATTEMPT_MS, encode: String };
        redirect(res.cookie(attemptCookie(service.access, state), pending, options), url);
      } catch (error) {
        fail(service, res, page, provider.explain(error));
      }
    },
  },
  {
    name: "finishSignOn",
    method: "get",
    path: CALLBACK_PATH,
    scope: "public",
    summary: "Trade the identity provider's code for a session.",
    gives: ["text/plain"],
    handler: (service) => async (req, res) => {
      const { access } = service;
      const { publicUrl, provider, sessionMs } = signOnOf(service);
      const callback = new URL(publicUrl + CALLBACK_PATH);
      callback.search = new URL(req.originalUrl, publicUrl).search;
      const state = callback.searchParams.get("state") ?? "";
      const name = attemptCookie(access, state);
      const pending = Pending.safeParse(Object.fromEntries(new URLSearchParams(cookieIn(req, name)))).data;
      if (!pending) return fail(service, res, "/", { failure: "stale", reason: "This browser began no such sign-in." });

      res.clearCookie(name, attemptCookieOptions(req, access));
      const page = pageOnSite(pending.page, publicUrl);
      const person = await provider
        .finish(callback, { ...pending, state })
        .catch((error) => fail(service, res, page, provider.explain(error)));
      if (!person) return;
      try {
        const session = await access.sessions.beginFor(person, sessionMs);
        res.cookie(access.sessions.cookieName, session, { ...cookieOptions(req, access), maxAge: sessionMs });
        redirect(res, publicUrl + page);
      } catch (error) {
        fail(service, res, page, { failure: "not-stored", reason: (error as Error).message });
      }
    },
  },
];

function signOnOf({ access }: Service): NonNullable<Access["signOn"]> {
  if (!access.signOn) throw new NotFoundError("This server has no single sign-on. See --oidc-issuer.");
  return access.signOn;
}

/** The path and query of a page of this site. Anything else gives the first page. */
export function pageOnSite(asked: unknown, publicUrl: string): string {
  const url = typeof asked === "string" && URL.canParse(asked, publicUrl) ? new URL(asked, publicUrl) : undefined;
  // A route is no page: coming back to one could begin the sign-in again, or export a run in the person's name.
  if (url?.origin !== new URL(publicUrl).origin || !/^\/(?!\/|(?:api|auth)\/)/i.test(url.pathname)) return "/";
  const pages = [url.pathname + url.search, url.pathname];
  return pages.find((page) => encodeURIComponent(page).length <= LONGEST_RETURN) ?? "/";
}

/** One for each attempt, since several tabs may be signing in. Its name is what ties the state to this browser. */
const attemptCookie = ({ sessions }: Access, state: string): string =>
  `${sessions.cookieName}_${/^[\w-]+$/.test(state) ? state : "none"}`;

/** A strict cookie would not come back with a browser that the provider sends. */
function attemptCookieOptions(req: Request, access: Access): CookieOptions {
  return { ...cookieOptions(req, access), sameSite: "lax", path: CALLBACK_PATH };
}

function fail(service: Service, res: Response, page: string, why: { failure: SignOnFailure; reason: string }): void {
  service.log.warn({ failure: why.failure, reason: oneLine(why.reason, 300) }, "A single sign-on failed.");
  redirect(res, `${signOnOf(service).publicUrl}${page}${page.includes("?") ? "&" : "?"}sign-in-failed=${why.failure}`);
}

function redirect(res: Response, url: string): void {
  res.set("Cache-Control", "no-store").redirect(303, url);
}
