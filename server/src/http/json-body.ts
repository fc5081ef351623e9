import { withBody } from "@headwater/collector";
import { InputError } from "@headwater/model";
import type { Request } from "express";
import type { Service } from "../service.ts";

export async function readJsonBody(req: Request, service: Service, example: string): Promise<unknown> {
  const body = await withBody(req, service, async (bytes) => bytes);
  try {
    return JSON.parse(new TextDecoder().decode(body));
  } catch {
    throw new InputError(`The body must be JSON, such as ${example}.`);
  }
}
