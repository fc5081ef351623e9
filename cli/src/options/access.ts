// The flags that say who a server lets in.
import { AUTH_MODES, type AuthMode, InputError } from "@headwater/model";
import type { ServerOptions } from "@headwater/server";
import type { Command } from "commander";
import { oneOf, setting, wholeNumber, withGroup } from "./common.ts";
import { type SignOnFlags, signOnOf, signOnOptions } from "./sign-on.ts";

export interface AccessFlags extends SignOnFlags {
  auth: AuthMode;
  ingestRequestsPerSecond: number;
  apiRequestsPerSecond: number;
}

export function withAccess(command: Command): Command {
  withGroup(command, "Access:", [
    setting(
      "--auth <auto|required|off>",
      "whether a key or a sign-in is needed; auto: except on loopback",
      oneOf(AUTH_MODES),
      "auto",
    ),
    setting(
      "--ingest-requests-per-second <n>",
      "OTLP requests a second, for each key in each process; 0: any",
      wholeNumber(0),
      1000,
    ),
    setting(
      "--api-requests-per-second <n>",
      "the same for all other requests, and for each person",
      wholeNumber(0),
      100,
    ),
  ]);
  return withGroup(command, "Single sign-on, by OpenID Connect:", signOnOptions());
}

export async function accessOf(
  flags: AccessFlags,
): Promise<Pick<ServerOptions, "auth" | "adminKey" | "signOn" | "rates">> {
  const adminKey = process.env.HEADWATER_ADMIN_KEY?.trim();
  if (adminKey && !/^[!-~]{32,}$/.test(adminKey))
    throw new InputError(
      "HEADWATER_ADMIN_KEY needs 32 ASCII characters or more, and no space. Try: openssl rand -hex 32",
    );
  return {
    auth: flags.auth,
    adminKey,
    signOn: await signOnOf(flags),
    rates: { ingest: flags.ingestRequestsPerSecond, api: flags.apiRequestsPerSecond },
  };
}
