import { withBody } from "@headwater/collector";
import { checked, InputError, type ServerRole } from "@headwater/model";
import type { Request, RequestHandler, Response } from "express";
import { z } from "zod";
import type { Caller, Scope } from "../access/caller.ts";
import type { Service } from "../service.ts";
import { parseQuery } from "./query.ts";

/** One line of the table that both the server and its OpenAPI description are made from. */
export interface Route {
  name: string;
  method: "get" | "post";
  /** In OpenAPI's spelling: `/runs/{id}`. */
  path: string;
  /** The least that a caller's key must allow. */
  scope: Scope;
  summary: string;
  /** Which processes serve it. By default, those with the api role. */
  role?: ServerRole | "any";
  query?: z.ZodObject;
  /** The schema of a JSON request, or the media types of any other. */
  accepts?: z.ZodType | string[];
  /** The schema of a JSON reply, or the media types of any other. */
  gives: z.ZodType | string[];
  /** `service` is that of the caller's project. */
  handler(service: Service, caller: Caller): RequestHandler;
}

interface JsonBody<Body> {
  schema: z.ZodType<Body>;
  /** These two are for the error that a bad one gets. */
  noun: string;
  example: string;
}

interface Call<Query, Body> {
  service: Service;
  caller: Caller;
  params: Record<string, string>;
  query: Query;
  body: Body;
  req: Request;
  res: Response;
}

const NO_QUERY = z.strictObject({});

/** A route with a checked query and body, and a JSON reply. `answer` may give bytes that are JSON already. */
export function jsonRoute<Result extends z.ZodType, Query extends z.ZodObject = typeof NO_QUERY, Body = never>(
  route: Omit<Route, "handler" | "query" | "gives"> & {
    query?: Query;
    body?: JsonBody<Body>;
    gives: Result;
    answer(call: Call<z.infer<Query>, Body>): Promise<z.infer<Result> | Uint8Array>;
  },
): Route {
  const { answer, body: form, ...description } = route;
  return {
    accepts: form?.schema,
    ...description,
    handler: (service, caller) => async (req: Request, res: Response) => {
      const query = parseQuery(route.query ?? NO_QUERY, req.query) as z.infer<Query>;
      const body = (form && (await withBody(req, service, async (bytes) => readBody(bytes, form)))) as Body;
      const params = req.params as Record<string, string>;
      const result = await answer({ service, caller, params, query, body, req, res });
      res.set("Cache-Control", "no-store").type("json");
      res.send(result instanceof Uint8Array ? result : JSON.stringify(result));
    },
  };
}

function readBody<Body>(bytes: Uint8Array, { schema, noun, example }: JsonBody<Body>): Body {
  try {
    return checked(schema, JSON.parse(new TextDecoder().decode(bytes)), noun);
  } catch (error) {
    throw error instanceof SyntaxError ? new InputError(`The body must be JSON, such as ${example}.`) : error;
  }
}
