import type { Session } from "@headwater/model";
import { useQuery } from "@tanstack/react-query";
import { request } from "./request.ts";

/** Undefined until the server has said. */
export function useSession(): Session | undefined {
  const queryFn = (): Promise<Session> => request("/session", undefined, "ui");
  // Only another tab can change it.
  return useQuery({ queryKey: ["session"], queryFn, staleTime: Infinity, refetchOnWindowFocus: "always" }).data;
}

export const useIsReadOnly = (): boolean => useSession()?.canWrite === false;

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
