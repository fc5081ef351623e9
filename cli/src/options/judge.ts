// The flags that say which model is the judge. Nothing is sent to it unless a command is told to ask it.
import { InputError, plural } from "@headwater/model";
import type { ServerOptions } from "@headwater/server";
import type { Judge } from "@headwater/server/judge";
import type { Command } from "commander";
import { fraction, oneOf, setting, wholeNumber, withGroup } from "./common.ts";
import { endpointOptions, keyIn, protocolAt } from "./endpoint.ts";

export interface JudgeFlags {
  judge?: boolean;
  judgeUrl?: string;
  judgeModel?: string;
  judgeProtocol?: Judge["protocol"];
  judgeContextTokens: number;
  judgeTimeoutSeconds: number;
}

export const JUDGE_HEADING = "The judge, a language model:";

export function withJudge(command: Command): Command {
  return withGroup(command, JUDGE_HEADING, [
    ...endpointOptions("judge", "the model to ask"),
    setting(
      "--judge-context-tokens <n>",
      "how much it can read; a longer run is given in parts",
      wholeNumber(4000),
      120_000,
    ),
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
