import type { Annotation, NewAnnotation } from "@headwater/model";
import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { queryClient, runPath } from "./queries.ts";
import { request } from "./request.ts";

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
