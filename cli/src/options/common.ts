// The flags that several commands share.
import { DEFAULT_LIMITS, InputError, type Limits } from "@headwater/model";
import { Command, InvalidArgumentError, Option } from "commander";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 4318;
const DEFAULT_URL = `http://${DEFAULT_HOST}:${DEFAULT_PORT}`;

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function fraction(text: string): number {
  if (/^(?:\d+|\d*\.\d+)$/.test(text) && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 1, such as 0.8.");
}

export function notEmpty(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It cannot be empty.");
  return text;
}

export function oneOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice {
  return (text) => {
    if (choices.includes(text as Choice)) return text as Choice;
    throw new InvalidArgumentError(`Give one of ${choices.join(", ")}.`);
  };
}

export function commaList<Item>(parse: (text: string) => Item): (text: string) => Item[] {
  return (text) => [...new Set(text.split(",").map((item) => item.trim()))].map(parse);
}

export function httpUrl(example: string, whereCredentialsGo: string): (text: string) => string {
  return (text) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password)
      return url.origin + url.pathname.replace(/\/+$/, "");
    const advice = `Give an address such as ${example}`;
    // Commander's own error quotes the value, which would put a password in the log.
    if (text.includes("@")) throw new InputError(`${advice}, with no user or password. ${whereCredentialsGo}`);
    throw new InvalidArgumentError(`${advice}.`);
  };
}

export const serverUrl = httpUrl(DEFAULT_URL, "A key goes in HEADWATER_API_KEY.");

/** A flag with a variable of the same name: `--max-events` is also HEADWATER_MAX_EVENTS. */
export function setting<T>(flags: string, description: string, parse: (text: string) => T, fallback: T): Option {
  const option = new Option(flags, description).argParser(parse).default(fallback);
  return option.env(`HEADWATER_${option.name().toUpperCase().replaceAll("-", "_")}`);
}

export const urlOption = (): Option =>
  setting("--url <url>", "the server's address; its key is HEADWATER_API_KEY", serverUrl, DEFAULT_URL);
export const jsonOption = (): Option => new Option("--json", "print JSON, for scripts");
export const allOption = (): Option => new Option("--all", "print long lists in full");

export interface ServerFlags {
  url: string;
  json?: boolean;
}

export const serverCommand = (name: string): Command =>
  new Command(name).addOption(jsonOption()).addOption(urlOption());

export function withGroup(command: Command, heading: string, options: Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(heading));
  return command;
}

const LIMIT_FLAGS: Record<keyof Limits, [flags: string, description: string]> = {
  requestBytes: ["--max-request-bytes <n>", "one request, after decompression"],
  valueBytes: ["--max-value-bytes <n>", "one value; a longer one is cut"],
  valueDepth: ["--max-value-depth <n>", "levels of nesting in one value"],
  events: ["--max-events <n>", "events in one analysis"],
};

export interface LimitOptions {
  maxRequestBytes?: number;
  maxValueBytes?: number;
  maxValueDepth?: number;
  maxEvents?: number;
}

export function withLimits(command: Command, limits: (keyof Limits)[]): Command {
  for (const limit of limits)
    command.addOption(setting(...LIMIT_FLAGS[limit], wholeNumber(1), DEFAULT_LIMITS[limit]).helpGroup("Limits:"));
  return command;
}

export function limitsOf(options: LimitOptions): Limits {
  return {
    requestBytes: options.maxRequestBytes ?? DEFAULT_LIMITS.requestBytes,
    valueBytes: options.maxValueBytes ?? DEFAULT_LIMITS.valueBytes,
    valueDepth: options.maxValueDepth ?? DEFAULT_LIMITS.valueDepth,
    events: options.maxEvents ?? DEFAULT_LIMITS.events,
  };
}

/** The flags that send a suggested command to the same server. */
export function urlFlags(url: string): string[] {
  return url === (process.env.HEADWATER_URL ?? DEFAULT_URL) ? [] : ["--url", url];
}
