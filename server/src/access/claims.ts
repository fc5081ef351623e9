// What providers say of a person, each in its own way.
import { type Identity, isObject, oneLine } from "@headwater/model";

type Claims = Record<string, unknown>;

/** A claim's name may itself hold dots, as Auth0's do. Otherwise they lead inside, as in Keycloak's `realm_access.roles`. */
export function groupsIn(claims: Claims, claim: string): string[] | undefined {
  const found =
    claims[claim] ?? claim.split(".").reduce<unknown>((at, key) => (isObject(at) ? at[key] : undefined), claims);
  if (typeof found === "string") return [found];
  return Array.isArray(found) ? found.filter((group) => /^(string|number)$/.test(typeof group)).map(String) : undefined;
}

/** The ID token counts for more than the userinfo endpoint's answer. */
export function identityIn(
  token: Claims & { iss: string; sub: string },
  userinfo: Claims,
  groupsClaim: string,
): Identity {
  const sources = [token, userinfo];
  // Some providers let people type any address. Cognito sends the flag as a text.
  const email = readable(sources.find((claims) => `${claims.email_verified}` === "true" && claims.email)?.email);
  const names = ["name", "preferred_username", "email", "sub"].flatMap((claim) => sources.map((one) => one[claim]));
  return {
    issuer: token.iss,
    subject: token.sub,
    // Angle brackets are kept for the verified address, so that a name cannot feign one.
    name:
      names.map((name) => readable(`${typeof name === "string" ? name : ""}`.replace(/[<>]/g, ""))).find(Boolean) ??
      "unnamed",
    email,
    groups: groupsIn(token, groupsClaim) ?? groupsIn(userinfo, groupsClaim) ?? [],
  };
}

function readable(text: unknown): string {
  if (typeof text !== "string") return "";
  return oneLine(
    text
      .toWellFormed()
      .replace(/\p{Bidi_Control}/gu, "")
      .replace(/\p{Cc}/gu, " "),
    150,
  ).trim();
}
