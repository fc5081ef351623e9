import { setTimeout as sleep } from "node:timers/promises";
import { API, type Ask } from "@headwater/analyzer";
import { InputError, LimitError, NotFoundError, Problem } from "@headwater/model";
import { type ZodType, z } from "zod";
import { OutsideError } from "./errors.ts";

type QueryFields = Record<string, string | number | boolean | string[] | undefined>;

interface ApiCall<T> {
  /** Under /api/v1. */
  path: string;
  query?: QueryFields;
  /** Makes it a POST. */
  body?: string;
  reply: ZodType<T>;
  /** By default, HEADWATER_API_KEY. */
  apiKey?: string;
}

/** No Headwater server answers at the address, or none that takes the key, so no later call will do better. */
export class NoServerError extends InputError {}

/** Nothing answers there at all. */
export class NoAnswerError extends NoServerError {}

const TRIES_WHILE_BUSY = 10;

export function askServer(url: string, apiKey?: string): Ask {
  return (name, input) => {
    const query = { ...(input as QueryFields) };
    const path = API[name].path.replace(/\{(\w+)\}/g, (_, field) => {
      const part = `${query[field]}`;
      delete query[field];
      return encodeURIComponent(part.toWellFormed());
    });
    return callApi(url, { path, query, reply: API[name].gives as ZodType<never>, apiKey });
  };
}

export async function callApi<T>(url: string, call: ApiCall<T>): Promise<T> {
  const { response, text } = await sendUntilTaken(url, call);
  return readReply(url, response.status, text, call.reply);
}

/** The text of a file that a route gives. */
export async function download(url: string, path: string): Promise<string> {
  const call = { path, reply: z.never() };
  const { response, text } = await sendUntilTaken(url, call);
  const isFile = response.ok && response.headers.has("content-disposition");
  return isFile ? text : readReply(url, response.status, text, call.reply);
}

async function sendUntilTaken(url: string, call: ApiCall<unknown>): ReturnType<typeof send> {
  for (let tries = 1; ; tries++) {
    const { response, text } = await send(url, call);
    const pauseSeconds = Number(response.headers.get("retry-after"));
    if (![429, 503].includes(response.status) || !(pauseSeconds > 0) || tries === TRIES_WHILE_BUSY)
      return { response, text };
    await sleep(Math.min(pauseSeconds, 30) * 1000);
  }
}

export function runLink(url: string, runId: string): string {
  return `${url}/runs/${encodeURIComponent(runId.toWellFormed())}`;
}

async function send(
  url: string,
  { path, query = {}, body, apiKey = process.env.HEADWATER_API_KEY }: ApiCall<unknown>,
): Promise<{ response: Response; text: string }> {
  // A URL drops such a part, escaped or not, and would name another route.
  if (/\/\.\.?\//.test(`${path}/`))
    throw new InputError('"." and ".." cannot stand in a URL. Give a trace id for a run, or a number for a step.');
  const target = new URL(`${url}/api/v1/${path}`);
  for (const [name, value] of Object.entries(query))
    for (const item of [value ?? []].flat()) target.searchParams.append(name, `${item}`);
  const headers = keyHeader(apiKey?.trim());
  const post = { method: "POST", body, headers: { ...headers, "content-type": "application/octet-stream" } };
  try {
    const response = await fetch(target, body === undefined ? { headers } : post);
    // `response.text()` would drop a CSV's byte order mark.
    return { response, text: Buffer.from(await response.arrayBuffer()).toString() };
  } catch (error) {
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    const reason = code === "ECONNREFUSED" ? "" : ` (${message || code})`;
    throw new NoAnswerError(`No Headwater server answers at ${url}${reason}.`);
  }
}

function keyHeader(key: string | undefined): Record<string, string> {
  if (!key) return {};
  // Checked here, because fetch's own complaint would quote the key.
  if (/^[!-~]+$/.test(key)) return { authorization: `Bearer ${key}` };
  throw new NoServerError("The API key holds a space or a character that no key has. Check HEADWATER_API_KEY.");
}

function readReply<T>(url: string, status: number, text: string, reply: ZodType<T>): T {
  const body = jsonOrNothing(text);
  if (status < 300) {
    // The body itself is passed on, so that `--json` keeps the fields that a newer server adds.
    if ((reply.safeParse(body, { reportInput: true }).error?.issues ?? []).every(isAddition)) return body as T;
  } else {
    const detail = Problem.safeParse(body).data?.detail;
    if (status === 413) throw new LimitError(detail ?? `The request is too large for ${url}.`);
    if (status === 414 || status === 431)
      throw new InputError(
        `The request's address or headers are too long for ${url} (status ${status}). A run with a long id also goes by any of its trace ids.`,
      );
    if (status >= 500) throw new OutsideError(`The server at ${url} failed: ${detail ?? `status ${status}.`}`);
    if (status === 429) throw new OutsideError(detail ?? `${url} takes no more requests just now.`);
    if (status === 409 && detail) throw new OutsideError(detail);
    if (status === 401 || status === 403)
      throw new NoServerError(detail ?? `${url} refused access (status ${status}). Check HEADWATER_API_KEY.`);
    if (detail) throw new (status === 404 ? NotFoundError : InputError)(detail);
  }
  throw new NoServerError(
    `What answers at ${url} is not a Headwater server of this version (status ${status}); check --url.`,
  );
}

/** A field, or a value of an enumeration, that a later release may have added. */
function isAddition(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_union") return issue.errors.some((issues) => issues.every(isAddition));
  return issue.code === "unrecognized_keys" || (issue.code === "invalid_value" && typeof issue.input === "string");
}

function jsonOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
