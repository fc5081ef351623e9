// The flags that say which model is the judge. Nothing is sent to it unless a command is told to ask it.
import { InputError } from "@headwater/model";
import { type Judge, PROTOCOLS } from "@headwater/server/judge";
import type { Command } from "commander";
import { httpUrl, notEmpty, oneOf, setting, wholeNumber, withGroup } from "./common.ts";

export interface JudgeFlags {
  judge?: boolean;
  judgeUrl?: string;
  judgeModel?: string;
  judgeProtocol?: Judge["protocol"];
  judgeContextTokens: number;
  judgeTimeoutSeconds: number;
}

export const JUDGE_HEADING = "The judge, a language model:";

const baseUrl = httpUrl("https://api.openai.com/v1", "The key goes in HEADWATER_JUDGE_KEY.");

export function withJudge(command: Command): Command {
  return withGroup(command, JUDGE_HEADING, [
    setting("--judge-url <url>", "its base URL; its key is HEADWATER_JUDGE_KEY", baseUrl, undefined),
    setting("--judge-model <name>", "the model to ask", notEmpty, undefined),
    setting(
      "--judge-protocol <name>",
      "openai or anthropic (default: anthropic only at api.anthropic.com)",
      oneOf(PROTOCOLS),
      undefined,
    ),
    setting(
      "--judge-context-tokens <n>",
      "how much it can read; a longer run is given in parts",
      wholeNumber(4000),
      120_000,
    ),
    setting("--judge-timeout-seconds <n>", "how long to wait for one answer", wholeNumber(1, 86_400), 300),
  ]);
}

export function judgeOf(flags: JudgeFlags): Judge {
  const { judgeUrl: url, judgeModel: model } = flags;
  if (!url || !model)
    throw new InputError(
      "The judge needs --judge-url and --judge-model, or HEADWATER_JUDGE_URL and HEADWATER_JUDGE_MODEL.",
    );
  return {
    url,
    model,
    key: process.env.HEADWATER_JUDGE_KEY?.trim() || undefined,
    protocol: flags.judgeProtocol ?? (new URL(url).hostname === "api.anthropic.com" ? "anthropic" : "openai"),
    contextTokens: flags.judgeContextTokens,
    timeoutSeconds: flags.judgeTimeoutSeconds,
  };
}
