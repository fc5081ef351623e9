// Credentials in HTTP headers and in addresses.
import { isPlaceholder } from "./placeholders.ts";
import { matchesOf, percentDecoded, type Rule, WORD_START } from "./rule.ts";

const BEARER = new RegExp(
  String.raw`${WORD_START}bearer(?: |%20)(?<found>[\w~+/-][\w.~+/-]{6,100000}[\w~+/-]={0,2})`,
  "gi",
);
const BASIC = new RegExp(String.raw`${WORD_START}basic (?<found>[a-z\d+/]{8,100000}={0,2})`, "gi");

export const bearerTokens: Rule = {
  knownBy: "place",
  hint: "bearer[ %]",
  // In "bearer authentication" and "Bearer token-based", it is a word.
  find: matchesOf(BEARER, (found) => (/\d|[a-z][A-Z].*[a-z][A-Z]/.test(found.slice(0, 200)) ? found : undefined)),
};

export const basicCredentials: Rule = {
  knownBy: "place",
  hint: String.raw`basic [a-z\d+/\\]{8}`,
  find: matchesOf(BASIC, (found) => {
    const decoded = Buffer.from(found, "base64").toString();
    return decoded.includes(":") && !/[\p{Cc}\ufffd]/u.test(decoded) ? found : undefined;
  }),
};

/** As in browsers, the last `@` before the path ends the password. */
const IN_URL =
  /:(?:\\{0,7}\/){2}[^\s:/"'`<>\\]{0,200}:(?<found>(?!\d{1,5}[?#,;)])[^\s/"`<>\\]{1,500}|(?!\d{1,5}\/|\/\/)[\w+/=-]{8,200})(?=@[\w[])/g;

export const urlPasswords: Rule = {
  knownBy: "place",
  hint: String.raw`:\/\/[^\s:/"]{0,200}:[^\s"]{1,500}@`,
  find: matchesOf(IN_URL, (found) =>
    isPlaceholder(found) || found === "x-oauth-basic" ? undefined : percentDecoded(found),
  ),
};
