import { Problem } from "@headwater/model";
import { z } from "zod";
import type { Route } from "./route.ts";

const PATH_PARAMETERS: Record<string, string> = {
  id: "A run id, any of its trace ids, or at least the first 6 characters of either.",
  keyId: "A key's id.",
  event: "An event's id, step number or name.",
};

export function describeApi(routes: Route[]): Record<string, unknown> {
  const paths: Record<string, object> = {};
  const promised = routes.filter(({ path }) => !path.startsWith("/api/ui/"));
  for (const route of promised) paths[route.path] = { ...paths[route.path], [route.method]: operation(route) };
  return {
    openapi: "3.1.0",
    info: { title: "Headwater", version: "1" },
    paths,
    components: {
      schemas: { Problem: jsonSchema(Problem) },
      securitySchemes: { key: { type: "http", scheme: "bearer" } },
    },
  };
}

function operation(route: Route): object {
  const inPath = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    description: PATH_PARAMETERS[name],
    schema: { type: "string" },
  }));
  const inQuery = Object.entries<z.ZodType>(route.query?.shape ?? {}).map(([name, field]) => ({
    name,
    in: "query",
    required: !field.safeParse(undefined).success,
    schema: jsonSchema(field),
  }));
  const problem = { "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } } };
  return {
    operationId: route.name,
    summary: route.summary,
    security: route.scope === "public" ? [] : [{ key: [route.scope] }],
    parameters: [...inPath, ...inQuery],
    requestBody: route.accepts && { required: true, content: content(route.accepts) },
    responses: {
      200: { description: "Success.", content: content(route.gives) },
      default: { description: "An error.", content: Array.isArray(route.gives) ? content(route.gives) : problem },
    },
  };
}

function content(body: z.ZodType | string[]): object {
  if (Array.isArray(body)) return Object.fromEntries(body.map((mediaType) => [mediaType, {}]));
  return { "application/json": { schema: jsonSchema(body) } };
}

/** As input, so that objects stay open: later versions add fields, and clients should let them through. */
function jsonSchema(schema: z.ZodType): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return rest;
}
