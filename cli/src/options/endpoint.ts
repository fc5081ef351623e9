// What the judge's flags and the replay model's have in common.
import { InputError } from "@headwater/model";
import type { Endpoint } from "@headwater/server/experiment";
import { PROTOCOLS } from "@headwater/server/judge";
import type { Option } from "commander";
import { httpUrl, notEmpty, oneOf, setting, wholeNumber } from "./common.ts";

export function endpointOptions(name: "judge" | "replay", modelHelp: string): Option[] {
  const key = `HEADWATER_${name.toUpperCase()}_KEY`;
  const baseUrl = httpUrl("https://api.openai.com/v1", `The key goes in ${key}.`);
  return [
    setting(`--${name}-url <url>`, `its base URL; its key is ${key}`, baseUrl, undefined),
    setting(`--${name}-model <name>`, modelHelp, notEmpty, undefined),
    setting(
      `--${name}-protocol <name>`,
      "openai or anthropic (default: anthropic only at api.anthropic.com)",
      oneOf(PROTOCOLS),
      undefined,
    ),
    setting(`--${name}-timeout-seconds <n>`, "how long to wait for one answer", wholeNumber(1, 86_400), 300),
  ];
}

export const protocolAt = (url: string): Endpoint["protocol"] =>
  new URL(url).hostname === "api.anthropic.com" ? "anthropic" : "openai";

export function keyIn(variable: string): string | undefined {
  const key = process.env[variable]?.trim() || undefined;
  // Checked here, because fetch's own complaint would quote the key.
  if (key && /[^!-~]/.test(key)) throw new InputError(`${variable} holds a character that a header cannot carry.`);
  return key;
}
