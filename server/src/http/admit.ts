import { AccessError, DEFAULT_PROJECT } from "@headwater/model";
import type { Request } from "express";
import { type Access, bearerOf } from "../access/access.ts";
import type { Caller, Scope } from "../access/caller.ts";

const ANYONE: Caller = { actor: { kind: "anonymous" }, project: DEFAULT_PROJECT, scope: "public" };

/** Says who sent a request, or throws an `AccessError`. It reads no body. */
export function admit(req: Request, scope: Scope, access: Access, publicUrl: string): Caller {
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
  return access.admit({ authorization, session: sessionIn(req, access) }, scope);
}

export function sessionIn({ headers }: Request, { sessions }: Access): string | undefined {
  return new RegExp(`(?:^|; *)${sessions.cookieName}=([^;]+)`).exec(headers.cookie ?? "")?.[1];
}
