import { createHash } from "node:crypto";
import type { Complete, Endpoint } from "./model-client.ts";

/** What an answer is kept under. */
export function promptKey({ url, model }: Endpoint, prompt: Parameters<Complete>[0]): string {
  return createHash("sha256")
    .update(JSON.stringify([url, model, prompt]))
    .digest("hex");
}
