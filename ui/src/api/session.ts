import { allows, type KeyScope, type Session } from "@headwater/model";
import { type QueryFunctionContext, useQuery } from "@tanstack/react-query";
import { request } from "./request.ts";

/** Undefined until the server has said. */
export function useSession(): Session | undefined {
  // Only another tab can change it.
  return useQuery({ queryKey: ["session"], queryFn: readSession, staleTime: Infinity, refetchOnWindowFocus: "always" })
    .data;
}

/** What is cached was answered for the last session, and must not show under the next one's project. */
async function readSession({ client, queryKey }: QueryFunctionContext): Promise<Session> {
  const session = await request<Session>("/session", undefined, "ui");
  const before = client.getQueryData<Session>(queryKey) ?? session;
  if (before.project !== session.project || before.keyName !== session.keyName) location.reload();
  return session;
}

/** Whether to offer a control that needs this scope. False until the server has said. */
export const useMay = (needed: KeyScope): boolean => allows(useSession()?.scope ?? "public", needed);

export const useIsReadOnly = (): boolean => useSession()?.canWrite === false;

/** False until the server has said. */
export function useMayGoWithoutKey(): boolean {
  const queryFn = (): Promise<{ keysNeeded: boolean }> => request("/sign-in", undefined, "ui");
  return useQuery({ queryKey: ["sign-in"], queryFn }).data?.keysNeeded === false;
}

// Both load the page anew, so that nothing of one project is left to show under another.

export async function signIn(key: string): Promise<void> {
  if (!/^[!-~]+$/.test(key)) throw new Error("That holds a space or a character that no key has.");
  await request("/sign-in", { method: "POST", headers: { authorization: `Bearer ${key}` } }, "ui");
  location.reload();
}

export async function signOut(): Promise<void> {
  await request("/sign-out", { method: "POST" }, "ui");
  location.reload();
}
