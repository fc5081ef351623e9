import { allows, type KeyScope, type Session, type SignInTerms } from "@headwater/model";
import { type QueryFunctionContext, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { pinProject, post, request } from "./request.ts";

export function useSessionQuery(): UseQueryResult<Session> {
  // Only another tab, or the operator, can change it.
  return useQuery({ queryKey: ["session"], queryFn: readSession, staleTime: Infinity, refetchOnWindowFocus: "always" });
}

/** Undefined until the server has said. */
export const useSession = (): Session | undefined => useSessionQuery().data;

/** What is cached was answered for the last session, and must not show under the next one's project. */
async function readSession({ client, queryKey }: QueryFunctionContext): Promise<Session> {
  const session = await request<Session>("/session", undefined, "ui");
  const before = client.getQueryData<Session>(queryKey) ?? session;
  const who = ({ project, keyName, person }: Session): string => JSON.stringify([project, keyName, person?.subject]);
  pinProject(before.project);
  if (who(before) !== who(session)) location.reload();
  return session;
}

/** Whether to offer a control that needs this scope. False until the server has said. */
export const useMay = (needed: KeyScope): boolean => allows(useSession()?.scope ?? "public", needed);

export function useSignInTerms(): UseQueryResult<SignInTerms> {
  return useQuery({ queryKey: ["sign-in"], queryFn: () => request<SignInTerms>("/sign-in", undefined, "ui") });
}

// These load the page anew, so that nothing of one project is left to show under another.

export async function signIn(key: string): Promise<void> {
  if (!/^[!-~]+$/.test(key)) throw new Error("That holds a space or a character that no key has.");
  await request("/sign-in", { method: "POST", headers: { authorization: `Bearer ${key}` } }, "ui");
  location.reload();
}

export async function signOut(): Promise<void> {
  await post("/sign-out", undefined, "ui");
  location.reload();
}

export async function switchProject(project: string, page: string): Promise<void> {
  await post("/project", { project }, "ui");
  location.replace(page);
}
