import type { RequestHandler } from "express";
import { HttpError } from "./problem.ts";

export function isLoopback(host: string): boolean {
  return /^(localhost|(::ffff:)?127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

export function whyForeignHost(host: string, boundName: string): string | undefined {
  const name = host.replace(/:\d+$/, "").toLowerCase();
  if (isLoopback(name) || name === boundName.toLowerCase()) return undefined;
  return `This server listens on loopback, and does not answer to the Host "${host}".`;
}

/**
 * Loopback asks for no key, so the threat is a web page in the user's own browser.
 * It shows as a foreign Origin or, after DNS rebinding, as a foreign Host.
 */
export function localOnly(boundName: string): RequestHandler {
  return (req, _res, next) => {
    const { host = "", origin } = req.headers;
    const foreignHost = whyForeignHost(host, boundName);
    if (foreignHost) throw new HttpError(403, foreignHost);
    if (origin !== undefined && origin !== `http://${host}`) {
      throw new HttpError(403, `This server listens on loopback, and takes no requests from the Origin "${origin}".`);
    }
    next();
  };
}
