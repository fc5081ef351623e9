// The flags of single sign-on.
import { type AuthMode, InputError, listed, RoleRule } from "@headwater/model";
import type { ServerOptions } from "@headwater/server";
import type { Option } from "commander";
import { readYamlFile } from "../files/yaml-file.ts";
import { httpUrl, notEmpty, setting, wholeNumber } from "./common.ts";

export interface SignOnFlags {
  auth: AuthMode;
  publicUrl?: string;
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcRoles?: string;
  oidcGroupsClaim: string;
  oidcScopes?: string;
  oidcSessionHours: number;
}

const checkIssuer = httpUrl("https://sso.example.com", "The secret goes in HEADWATER_OIDC_CLIENT_SECRET.");
/** As it was typed, since to a provider a slash at the end makes another issuer. */
const issuerUrl = (text: string): string =>
  checkIssuer(text) && new URL(text).href.replace(/\/\.well-known\/openid-configuration$/, "");
const word = (text: string): string => notEmpty(text).trim();
const scopeList = (text: string): string => [...new Set(["openid", ...word(text).split(/[\s,]+/)])].join(" ").trim();

export const signOnOptions = (): Option[] => [
  setting(
    "--oidc-issuer <url>",
    "the identity provider; register PUBLIC_URL/auth/callback with it",
    issuerUrl,
    undefined,
  ),
  setting("--oidc-client-id <id>", "the id that the provider gave this application", word, undefined),
  setting(
    "--oidc-roles <file>",
    "a YAML list that gives a group, email or subject the role viewer, reviewer or admin in a project",
    notEmpty,
    undefined,
  ),
  setting("--oidc-groups-claim <name>", "the claim that lists groups; dots lead into a nested one", word, "groups"),
  setting(
    "--oidc-scopes <scope,...>",
    "what to ask for (default: openid, profile, email, and groups if the provider offers it)",
    scopeList,
    undefined,
  ),
  setting("--oidc-session-hours <n>", "how long a sign-in lasts, with the groups that it had", wholeNumber(1, 720), 12),
];

export async function signOnOf(flags: SignOnFlags): Promise<ServerOptions["signOn"]> {
  const { oidcIssuer: issuer, oidcClientId: clientId, oidcRoles: file, publicUrl } = flags;
  if (!issuer && !clientId && !file) return undefined;
  if (!issuer || !clientId || !file || !publicUrl) {
    const needed = {
      "--oidc-issuer": issuer,
      "--oidc-client-id": clientId,
      "--oidc-roles": file,
      "--public-url": publicUrl,
    };
    const missing = Object.entries(needed).flatMap(([flag, value]) => (value ? [] : flag));
    throw new InputError(`Single sign-on also needs ${listed(missing)}.`);
  }
  if (flags.auth === "off")
    throw new InputError("With --auth off, anyone is an admin without signing in. Leave out that, or single sign-on.");
  for (const [flag, url] of Object.entries({ "--oidc-issuer": issuer, "--public-url": publicUrl }))
    if (!/^https:|^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/.test(url))
      throw new InputError(`For single sign-on, ${flag} must begin with https://, unless it is on loopback.`);
  return {
    issuer,
    clientId,
    clientSecret: process.env.HEADWATER_OIDC_CLIENT_SECRET?.trim(),
    scopes: flags.oidcScopes,
    groupsClaim: flags.oidcGroupsClaim,
    rules: await readYamlFile(file, RoleRule),
    sessionMs: flags.oidcSessionHours * 3_600_000,
    publicUrl,
  };
}
