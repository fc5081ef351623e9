import { z } from "zod";
import { assignments } from "./assignments.ts";
import { commandPasswords, pipedPasswords } from "./commands.ts";
import { basicCredentials, bearerTokens, urlPasswords } from "./credentials.ts";
import { cardCodes, cardNumbers, emailAddresses, nationalIds } from "./personal-data.ts";
import { insertedSecrets, kubernetesSecrets, placesOf } from "./places.ts";
import { privateKeys } from "./private-keys.ts";
import { jwt, providerKeys } from "./provider-keys.ts";
import type { Rule } from "./rule.ts";
import { type SecretNames, secretNames, wordsOf } from "./secret-names.ts";
import { sentencePasswords } from "./sentences.ts";
import { tableColumns } from "./tables.ts";

const Default = z.enum([
  "private-keys",
  "url-passwords",
  "secret-names",
  "http-credentials",
  "jwt",
  "provider-keys",
  "commands",
  "card",
  "national-ids",
]);

/** A pattern such as `\b` matches nothing but the empty string, and only next to other text. */
const PROBES = ["", "a A_0 -.@\n"];

const Pattern = z
  .union([z.string(), z.strictObject({ regex: z.string(), ignoreCase: z.boolean().optional() })], {
    error: "Give a regular expression, in single quotes",
  })
  .transform((given, context) => {
    const { regex, ignoreCase = false } = typeof given === "string" ? { regex: given } : given;
    const refuse = (message: string): never => {
      context.addIssue({ code: "custom", message });
      return z.NEVER;
    };
    if (regex.includes("\b")) return refuse("In double quotes, \\b is a backspace. Use single quotes");
    if (/^\/.+\/[a-z]{0,3}$/.test(regex) && /\/[gimsu]*$/.test(regex))
      return refuse("Leave out the slashes around it, or write a slash that is meant as \\/");
    try {
      // Unicode mode refuses common escapes such as `\-`, so it is used only where it is needed.
      const pattern = new RegExp(regex, `g${ignoreCase ? "i" : ""}${/\\[pPu]\{/.test(regex) ? "u" : ""}`);
      const matchesEmpty = PROBES.some((probe) => probe.match(pattern)?.includes(""));
      return matchesEmpty ? refuse("It matches the empty string. Make it need a character, as with + for *") : pattern;
    } catch (error) {
      return refuse((error as Error).message);
    }
  });

/** One document of a redaction file. */
export const RedactionRules = z.strictObject({
  defaults: z.boolean().optional(),
  disable: z.array(Default).optional(),
  enable: z.array(z.enum(["email", "card"])).optional(),
  patterns: z.array(Pattern).optional(),
  keys: z
    .array(z.string().refine((key) => wordsOf(key).length > 0 && !key.includes("*"), "Give a name, with no wildcard"))
    .optional(),
});
export type RedactionRules = z.infer<typeof RedactionRules>;

export interface RedactionOptions {
  rules?: RedactionRules[];
  storeReasoning?: boolean;
}

/** The rules in the order that they apply: one that may hold another's find comes before it. */
export function rulesOf(documents: RedactionRules[]): { rules: Rule[]; names?: SecretNames; knowsPlaces: boolean } {
  const isOn = (name: z.infer<typeof Default>): boolean =>
    documents.every(({ defaults, disable }) => defaults !== false && !disable?.includes(name));
  const enabled = documents.flatMap(({ enable = [] }) => enable);
  const names = secretNames(
    (["secret-names", "card", "national-ids"] as const).filter(isOn),
    documents.flatMap(({ keys = [] }) => keys),
  );
  const rules = [
    isOn("private-keys") && privateKeys,
    isOn("url-passwords") && urlPasswords,
    isOn("commands") && commandPasswords,
    isOn("commands") && pipedPasswords,
    ...(names && isOn("secret-names")
      ? [kubernetesSecrets, insertedSecrets(names), tableColumns(names), ...placesOf(names), ...sentencePasswords]
      : []),
    names && assignments(names),
    isOn("http-credentials") && bearerTokens,
    isOn("http-credentials") && basicCredentials,
    isOn("jwt") && jwt,
    isOn("provider-keys") && providerKeys,
    enabled.includes("email") && emailAddresses,
    (isOn("card") || enabled.includes("card")) && cardNumbers(enabled.includes("card")),
    isOn("card") && cardCodes,
    ...documents.flatMap(({ patterns = [] }) => patterns.map(ruleOf)),
    isOn("national-ids") && nationalIds,
  ];
  return { rules: rules.filter((rule) => typeof rule === "object"), names, knowsPlaces: isOn("secret-names") };
}

function ruleOf(pattern: RegExp): Rule {
  return {
    knownBy: "form",
    find: (text) =>
      text.search(pattern) < 0
        ? []
        : [...text.matchAll(pattern)]
            .filter(([value]) => value !== "")
            .map(({ 0: value, index }) => ({ start: index, end: index + value.length, value })),
  };
}
