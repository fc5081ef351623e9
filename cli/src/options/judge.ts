// The flags that say which model is the judge. Nothing is sent to it unless a command is told to ask it.
import { InputError, plural } from "@headwater/model";
import type { ServerOptions } from "@headwater/server";
import { type Judge, PROTOCOLS } from "@headwater/server/judge";
import type { Command } from "commander";
import { fraction, httpUrl, notEmpty, oneOf, setting, wholeNumber, withGroup } from "./common.ts";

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

export function judgeOf(flags: Omit<JudgeFlags, "judge">): Judge {
  const { judgeUrl: url, judgeModel: model } = flags;
  if (!url || !model)
    throw new InputError(
      "The judge needs --judge-url and --judge-model, or HEADWATER_JUDGE_URL and HEADWATER_JUDGE_MODEL.",
    );
  return {
    url,
    model,
    key: keyIn("HEADWATER_JUDGE_KEY"),
    protocol: flags.judgeProtocol ?? protocolAt(url),
    contextTokens: flags.judgeContextTokens,
    timeoutSeconds: flags.judgeTimeoutSeconds,
  };
}

export const protocolAt = (url: string): Judge["protocol"] =>
  new URL(url).hostname === "api.anthropic.com" ? "anthropic" : "openai";

export function keyIn(variable: string): string | undefined {
  const key = process.env[variable]?.trim() || undefined;
  // Checked here, because fetch's own complaint would quote the key.
  if (key && /[^!-~]/.test(key)) throw new InputError(`${variable} holds a character that a header cannot carry.`);
  return key;
}

export interface ServerJudgeFlags extends Omit<JudgeFlags, "judge"> {
  judge: "on" | "off";
  judgeSample: number;
  judgeDailyTokens: number;
  judgeQuietSeconds: number;
}

export function withServerJudge(command: Command): Command {
  const onOrOff = setting("--judge [on|off]", "have it review finished runs", oneOf(["on", "off"]), "off").preset("on");
  return withGroup(withJudge(withGroup(command, JUDGE_HEADING, [onOrOff])), JUDGE_HEADING, [
    setting("--judge-sample <share>", "how many to review of the runs that nothing points at", fraction, 0.05),
    setting("--judge-daily-tokens <n>", "the most to spend in a day of UTC", wholeNumber(1), 2_000_000),
    setting(
      "--judge-quiet-seconds <n>",
      "how long after its last record a run is reviewed",
      wholeNumber(0, 43_200),
      120,
    ),
  ]);
}

export function serverJudgeOf(flags: ServerJudgeFlags): ServerOptions["judge"] {
  const { judge, judgeSample: sample, judgeDailyTokens: dailyTokens, judgeQuietSeconds: quietSeconds } = flags;
  return judge === "on" ? { ...judgeOf(flags), sample, dailyTokens, quietSeconds } : undefined;
}

/** What the server will send, and where. */
export function judgeNotice({ model, url, sample, dailyTokens }: NonNullable<ServerOptions["judge"]>): string {
  return (
    `The judge is on. Runs of every project go to the model ${model} at ${url}, with their instructions, messages, ` +
    `arguments and results as stored after redaction: those that a finding, an error or a low score points at, ` +
    `${Number((100 * sample).toFixed(4))}% of the rest, and any that an admin asks for, up to ${plural(dailyTokens, "token")} a day.`
  );
}
