import { oneLine, unwrapJson } from "@headwater/model";
import type { z } from "zod";
import { type Completion, ModelError } from "./model-client.ts";

/** Models like to put their JSON in a code fence, or after their thoughts. */
export function jsonAnswer<Answer>({ text }: Completion, schema: z.ZodType<Answer>): Answer {
  const said = text.split("</think>").at(-1) ?? "";
  const answer = schema.safeParse(unwrapJson(said.slice(said.search(/\{\s*"/), said.lastIndexOf("}") + 1)));
  if (answer.success) return answer.data;
  throw new ModelError(`The judge did not answer in the form that was asked for: ${oneLine(text, 200)}`, "answer");
}
