// The flags that say who a server lets in.
import { AUTH_MODES, type AuthMode, InputError } from "@headwater/model";
import type { ServerOptions } from "@headwater/server";
import type { Command } from "commander";
import { oneOf, setting, wholeNumber, withGroup } from "./common.ts";

export interface AccessFlags {
  auth: AuthMode;
  ingestRequestsPerSecond: number;
  apiRequestsPerSecond: number;
}

export function withAccess(command: Command): Command {
  return withGroup(command, "Access:", [
    setting(
      "--auth <auto|required|off>",
      "whether keys are needed; auto: except on loopback",
      oneOf(AUTH_MODES),
      "auto",
    ),
    setting(
      "--ingest-requests-per-second <n>",
      "OTLP requests a second, for each key in each process; 0: any",
      wholeNumber(0),
      1000,
    ),
    setting("--api-requests-per-second <n>", "the same for all other requests", wholeNumber(0), 100),
  ]);
}

export function accessOf(flags: AccessFlags): Pick<ServerOptions, "auth" | "adminKey" | "rates"> {
  const adminKey = process.env.HEADWATER_ADMIN_KEY?.trim();
  if (adminKey && !/^[!-~]{32,}$/.test(adminKey))
    throw new InputError(
      "HEADWATER_ADMIN_KEY needs 32 ASCII characters or more, and no space. Try: openssl rand -hex 32",
    );
  return {
    auth: flags.auth,
    adminKey,
    rates: { ingest: flags.ingestRequestsPerSecond, api: flags.apiRequestsPerSecond },
  };
}
