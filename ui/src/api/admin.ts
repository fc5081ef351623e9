import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { queryClient } from "./queries.ts";
import { request } from "./request.ts";

export function useAdminList<T>(path: string): UseQueryResult<T> {
  return useQuery({ queryKey: ["admin", path], queryFn: () => request<T>(path), staleTime: 0 });
}

/** A change ends once the lists show it. Its reply may hold a key or a subject, so it is not cached. */
export function useChange<Reply, Given = void>(
  send: (given: Given) => Promise<Reply>,
): UseMutationResult<Reply, Error, Given> {
  return useMutation({ mutationFn: send, gcTime: 0, onSettled: () => queryClient.invalidateQueries() });
}
