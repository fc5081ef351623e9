import type { CookieOptions, Request } from "express";
import type { Access } from "../access/access.ts";

export function cookieIn({ headers }: Request, name: string): string | undefined {
  const pair = headers.cookie?.split(/; */).find((one) => one.startsWith(`${name}=`));
  return pair?.slice(name.length + 1) || undefined;
}

/** It holds the project that a person with several has chosen. */
export const projectCookie = ({ sessions }: Access): string => `${sessions.cookieName}_project`;

export function cookieOptions(req: Request, { signOn }: Access): CookieOptions {
  // TLS ends at a proxy. Whoever lies about it harms only their own cookie.
  const signs = [signOn?.publicUrl, req.get("origin"), req.get("x-forwarded-proto")];
  return { httpOnly: true, sameSite: "strict", secure: signs.some((sign) => sign?.startsWith("https")) };
}
