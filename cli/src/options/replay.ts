// The flags that say which model a recorded decision is put to again. A trace never says where.
import { InputError } from "@headwater/model";
import type { Endpoint } from "@headwater/server/experiment";
import { PROTOCOLS } from "@headwater/server/judge";
import { type Command, InvalidArgumentError, Option } from "commander";
import { httpUrl, notEmpty, oneOf, setting, wholeNumber, withGroup } from "./common.ts";
import { keyIn, protocolAt } from "./judge.ts";

export interface ReplayFlags {
  replayUrl?: string;
  replayModel?: string;
  replayProtocol?: Endpoint["protocol"];
  replayTimeoutSeconds: number;
  replayConcurrency: number;
}

const baseUrl = httpUrl("https://api.openai.com/v1", "The key goes in HEADWATER_REPLAY_KEY.");

export function withReplay(command: Command): Command {
  return withGroup(command, "The model that is asked again:", [
    setting("--replay-url <url>", "its base URL; its key is HEADWATER_REPLAY_KEY", baseUrl, undefined),
    setting("--replay-model <name>", "the model to ask, which is usually the agent's own", notEmpty, undefined),
    setting(
      "--replay-protocol <name>",
      "openai or anthropic (default: anthropic only at api.anthropic.com)",
      oneOf(PROTOCOLS),
      undefined,
    ),
    setting("--replay-timeout-seconds <n>", "how long to wait for one answer", wholeNumber(1, 86_400), 300),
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

export const temperatureOption = (): Option =>
  new Option("--temperature <t>", "sample at this temperature, in place of the recorded one").argParser((text) => {
    if (text.trim() !== "" && +text >= 0 && +text <= 2) return +text;
    throw new InvalidArgumentError("Give a number from 0 to 2.");
  });
