// The flags of the commands that ask across runs.
import { RunStatus } from "@headwater/model";
import { type Command, Option } from "commander";
import { commandLine } from "../terminal/command-line.ts";
import { notEmpty, serverCommand, urlFlags } from "./common.ts";

/** Makes a command for the same server, ready to paste. */
export type Suggest = (name: string, operands: string[], flags?: string[]) => string;

export function suggestAt(url: string): Suggest {
  return (name, operands, flags = []) => commandLine(name, operands, [...flags, ...urlFlags(url)]);
}

/** An empty value is refused: the API would ignore it, and an unset shell variable would then match everything. */
export function searchCommand(name: string, filters: Record<string, string>): Command {
  const all = {
    "--since <time>": "from this time on: 2h, 2026-05-20, or ISO 8601, in UTC unless it has an offset",
    "--until <time>": "before this time; the same date as --since means that whole day",
    "--service <name>": "only this service's runs",
    "--agent <name>": "only this agent's runs",
    "--task <task>": "only runs of this task",
    ...filters,
  };
  const command = serverCommand(name);
  for (const [flags, description] of Object.entries(all)) {
    const option = new Option(flags, description);
    if (flags.includes("=")) option.argParser((pair, earlier: string[] = []) => [...earlier, notEmpty(pair)]);
    else if (flags.includes("<")) option.argParser(notEmpty);
    command.addOption(option);
  }
  return command;
}

export const statusOption = (): Option =>
  new Option("--status <status>", "only runs with this status").choices(RunStatus.options);

export const RUN_FILTERS = {
  "--model <name>": "only runs that called this model",
  "--version <name>": "only runs of this version of the agent",
  "--user <id>": "only runs for this user, by user.id, enduser.id or a framework's like attribute",
  "--attribute <key=value>": "only runs with this attribute on a resource or on any span; may be given again",
  "--tool <name>": "only runs that called this tool; * stands for any text",
  "--resource <id>": "only runs that read or wrote this file, record or URL",
  "--attention": "only runs with a finding of high or medium severity, whatever their status",
  "--low-score": "only runs with a low score",
  "--finding <rule>": "only runs with this finding",
  "--incident <id>": "only the runs of this incident",
  "--text <text>": "only runs with this in a message, argument or result, or in their name, id or headline",
};
