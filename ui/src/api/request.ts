import type { Problem } from "@headwater/model";

/** The server answered, and said no. Asking again will not help. */
export class Refusal extends Error {}

export async function request<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(`/api/v1${path}`, init).catch((cause) => {
    throw new Error("The server does not answer. Check that Headwater is still running.", { cause });
  });
  if (response.ok) return response.json();
  const problem: Partial<Problem> | null = await response.json().catch(() => null);
  const message = problem?.detail ?? `The server answered with status ${response.status}.`;
  throw response.status < 500 ? new Refusal(message) : new Error(message);
}
