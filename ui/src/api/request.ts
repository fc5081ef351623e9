import type { Problem } from "@headwater/model";

/** The server answered, and said no. Asking again will not help. */
export class Refusal extends Error {}

export class KeyNeeded extends Refusal {}

/** Hears `key-needed` when there is no session, or it has ended. */
export const accessEvents = new EventTarget();

const TOO_LONG = "The address or the cookies are too long for the server. A run also goes by any of its trace ids.";

/** The public API, or the routes that are shaped for the UI. */
export type Api = "v1" | "ui";

export async function request<T>(path: string, init?: RequestInit, api: Api = "v1"): Promise<T> {
  return (await send(path, init, api)).json();
}

export const post = <T>(path: string, body?: object, api?: Api): Promise<T> =>
  request(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) }, api);

let shownProject: string | undefined;

/** From now on, the public API is asked about this project alone, whichever another tab may switch to. */
export function pinProject(project: string): void {
  shownProject = project;
}

/** Gives only a response that succeeded. */
export async function send(path: string, init?: RequestInit, api: Api = "v1"): Promise<Response> {
  const headers = new Headers(init?.headers);
  if (shownProject && api === "v1") headers.set("x-headwater-project", shownProject);
  const response = await fetch(`/api/${api}${path}`, { ...init, headers }).catch((cause) => {
    throw new Error("The server does not answer. Check that Headwater is still running.", { cause });
  });
  if (response.ok) return response;
  const problem: Partial<Problem> | null = await response.json().catch(() => null);
  const message =
    problem?.detail ?? (response.status === 431 ? TOO_LONG : `The server answered with status ${response.status}.`);
  if (response.status === 401) {
    accessEvents.dispatchEvent(new Event("key-needed"));
    throw new KeyNeeded(message);
  }
  throw response.status < 500 && response.status !== 429 ? new Refusal(message) : new Error(message);
}
