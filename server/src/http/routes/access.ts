import { ApiKey, CreatedKey, KeyList, NewKey, ProjectName } from "@headwater/model";
import { z } from "zod";
import { jsonRoute, type Route } from "../route.ts";

export const ACCESS_ROUTES: Route[] = [
  jsonRoute({
    name: "listKeys",
    method: "get",
    path: "/api/v1/keys",
    scope: "admin",
    summary: "The project's keys, oldest first, without their text.",
    query: z.strictObject({ project: ProjectName.optional() }),
    gives: KeyList,
    answer: async ({ service, caller, query }) => ({ keys: await service.access.keyring.list(caller, query.project) }),
  }),
  jsonRoute({
    name: "createKey",
    method: "post",
    path: "/api/v1/keys",
    scope: "admin",
    summary: "Make a key of the project. Only this reply holds its text.",
    body: { schema: NewKey, noun: "key", example: '{ "name": "checkout", "scope": "ingest" }' },
    gives: CreatedKey,
    answer: ({ service, caller, body }) => service.access.keyring.create(caller, body),
  }),
  jsonRoute({
    name: "revokeKey",
    method: "post",
    path: "/api/v1/keys/{keyId}/revoke",
    scope: "admin",
    summary: "End a key, and the sessions that began with it.",
    gives: ApiKey,
    answer: ({ service, caller, params }) => service.access.keyring.revoke(caller, params.keyId),
  }),
];
