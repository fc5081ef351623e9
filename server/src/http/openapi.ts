import { Problem, SliceFormat } from "@headwater/model";
import { z } from "zod";
import type { Route } from "./route.ts";

const PATH_PARAMETERS: Record<string, string> = {
  id: "A run id, any of its trace ids, or the first 6 or more characters of a UUID or hex id. A change takes a whole id.",
  other: "Another run, named in the same way.",
  keyId: "A key's id.",
  holdId: "A hold's id.",
  event: "An event's id, step number or name.",
};

export function describeApi(routes: Route[]): Record<string, unknown> {
  const paths: Record<string, object> = {};
  const promised = routes.filter(({ path }) => !/^\/(api\/ui|auth)\//.test(path));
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
    schema: name === "format" ? jsonSchema(SliceFormat) : { type: "string" },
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
    requestBody: route.accepts && { required: true, content: content(route.accepts, jsonSchema) },
    responses: {
      200: { description: "Success.", content: content(route.gives, replySchema) },
      default: {
        description: "An error.",
        content: Array.isArray(route.gives) ? content(route.gives, replySchema) : problem,
      },
    },
  };
}

function content(body: z.ZodType | string[], describe: (schema: z.ZodType) => object): object {
  if (Array.isArray(body)) return Object.fromEntries(body.map((mediaType) => [mediaType, {}]));
  return { "application/json": { schema: describe(body) } };
}

function jsonSchema(schema: z.ZodType, override?: z.core.ToJSONSchemaParams["override"]): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input", override });
  return rest;
}

/** Later releases add fields and values, and a client that is made from this must let them through. */
function replySchema(schema: z.ZodType): object {
  return jsonSchema(schema, ({ jsonSchema: part }) => {
    if (part.additionalProperties === false) delete part.additionalProperties;
    if (!part.enum) return;
    part.anyOf = [{ type: "string", enum: part.enum }, { type: "string" }];
    delete part.enum;
  });
}
