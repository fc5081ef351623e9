import { readBody } from "@headwater/collector";
import { InputError, type Limits } from "@headwater/model";
import type { Request } from "express";

export async function readJsonBody(req: Request, limits: Limits, example: string): Promise<unknown> {
  const body = await readBody(req, limits);
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    throw new InputError(`The body must be JSON, such as ${example}.`);
  }
}
