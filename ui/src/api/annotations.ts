import type { Annotation, NewAnnotation } from "@headwater/model";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { queryClient, runPath } from "./queries.ts";
import { request } from "./request.ts";
import { useSession } from "./session.ts";

export function useAnnotate(runId: string): UseMutationResult<Annotation, Error, NewAnnotation> {
  return useMutation({
    mutationFn: (given) =>
      request<Annotation>(`${runPath(runId)}/annotations`, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(given),
      }),
    // A verdict changes the run's status, its slices and its incident.
    onSuccess: () => queryClient.invalidateQueries(),
  });
}

const NAME = "headwater.name";

/** So that a person who goes through many runs types their name once. */
export const rememberName = (name: string): void => localStorage.setItem(NAME, name);

/** That of the person who has signed in, or the one that was last typed here, or else that of the key. */
export function useName(): string | undefined {
  const { person, keyName } = useSession() ?? {};
  return person?.name ?? localStorage.getItem(NAME) ?? keyName ?? undefined;
}

/** A person who has signed in cannot give another name. */
export const useTypesName = (): boolean => !useSession()?.person;
