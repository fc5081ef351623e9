// The flags that say which model a recorded decision is put to again. A trace never says where.
import { InputError, plural } from "@headwater/model";
import type { ServerOptions } from "@headwater/server";
import type { Endpoint } from "@headwater/server/experiment";
import { type Command, InvalidArgumentError, Option } from "commander";
import { commaList, notEmpty, setting, wholeNumber, withGroup } from "./common.ts";
import { endpointOptions, keyIn, protocolAt } from "./endpoint.ts";

export interface ReplayFlags {
  replayUrl?: string;
  replayModel?: string;
  replayProtocol?: Endpoint["protocol"];
  replayTimeoutSeconds: number;
  replayConcurrency: number;
}

const HEADING = "The model that is asked again, in experiments:";

export function withReplay(command: Command): Command {
  return withGroup(command, HEADING, [
    ...endpointOptions("replay", "the model to ask, which is usually the agent's own"),
    setting("--replay-concurrency <n>", "how many calls to make at once", wholeNumber(1, 64), 4),
  ]);
}

export function replayEndpointOf(flags: ReplayFlags): Endpoint {
  const { replayUrl: url, replayModel: model, replayProtocol, replayTimeoutSeconds: timeoutSeconds } = flags;
  if (!url || !model)
    throw new InputError(
      "Name the model to ask with --replay-url and --replay-model, or HEADWATER_REPLAY_URL and HEADWATER_REPLAY_MODEL.",
    );
  return {
    url,
    model,
    key: keyIn("HEADWATER_REPLAY_KEY"),
    protocol: replayProtocol ?? protocolAt(url),
    timeoutSeconds,
  };
}

export interface ServerReplayFlags extends ReplayFlags {
  replayOtherModels?: string[];
  replayDailyTokens: number;
}

export function withServerReplay(command: Command): Command {
  return withGroup(withReplay(command), HEADING, [
    setting(
      "--replay-other-models <name,...>",
      "other models there that a fix may try",
      commaList(notEmpty),
      undefined,
    ),
    setting("--replay-daily-tokens <n>", "the most to spend in a day of UTC", wholeNumber(1), 5_000_000),
  ]);
}

export function serverReplayOf(flags: ServerReplayFlags): ServerOptions["replay"] {
  const { replayOtherModels: otherModels = [], replayDailyTokens: dailyTokens, replayConcurrency: concurrency } = flags;
  if (!flags.replayUrl && !flags.replayModel) return undefined;
  return { ...replayEndpointOf(flags), otherModels, dailyTokens, concurrency };
}

/** What the server will send, and where. */
export function replayNotice({ model, url, dailyTokens }: NonNullable<ServerOptions["replay"]>): string {
  return (
    `Experiments are on. When a reviewer or an admin starts one, a run's prompts, as stored after redaction, go to the ` +
    `model ${model} at ${url}, up to ${plural(dailyTokens, "token")} a day.`
  );
}

export const temperatureOption = (): Option =>
  new Option("--temperature <t>", "sample at this temperature, in place of the recorded one").argParser((text) => {
    if (text.trim() !== "" && +text >= 0 && +text <= 2) return +text;
    throw new InvalidArgumentError("Give a number from 0 to 2.");
  });
