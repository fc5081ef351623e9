// A model call as it can be asked again, whichever dialect recorded it, and what to look for in the answer.
import { z } from "zod";
import type { JsonObject } from "../plumbing/json.ts";
import { json } from "../records/record.ts";

const jsonObject = z.record(z.string(), json) as z.ZodType<JsonObject>;

export const ChatCall = z.strictObject({ id: z.string().optional(), name: z.string(), arguments: json.optional() });
export type ChatCall = z.infer<typeof ChatCall>;

export const ChatMessage = z.strictObject({
  role: z.enum(["system", "user", "assistant", "tool"]),
  content: z.string().optional(),
  calls: z.array(ChatCall).optional(),
  /** For a tool's result: the call that it answers, and whether it was marked as an error. */
  callId: z.string().optional(),
  failed: z.boolean().optional(),
});
export type ChatMessage = z.infer<typeof ChatMessage>;

export const ChatTool = z.strictObject({
  name: z.string(),
  description: z.string().optional(),
  /** A JSON Schema. */
  parameters: jsonObject.optional(),
});
export type ChatTool = z.infer<typeof ChatTool>;

export const ChatSettings = z.strictObject({
  temperature: z.number().min(0).optional(),
  topP: z.number().optional(),
  topK: z.number().optional(),
  maxTokens: z.int().min(1).optional(),
  presencePenalty: z.number().optional(),
  frequencyPenalty: z.number().optional(),
  stop: z.array(z.string()).optional(),
  /** `auto`, `none`, `required`, or the name of the tool that had to be called. */
  toolChoice: z.string().optional(),
});
export type ChatSettings = z.infer<typeof ChatSettings>;

export const ChatRequest = z.strictObject({
  settings: ChatSettings.optional(),
  messages: z.array(ChatMessage).min(1),
  tools: z.array(ChatTool).optional(),
});
export type ChatRequest = z.infer<typeof ChatRequest>;

export const ChatReply = z.object({ text: z.string(), calls: z.array(ChatCall) });
export type ChatReply = z.infer<typeof ChatReply>;

/** Something that a reply may do. It does so if all the parts that are given hold. */
export const Behavior = z.strictObject({
  /** It calls this tool. */
  call: z.string().min(1).optional(),
  /** The call has these arguments, and may have others. */
  with: jsonObject.optional(),
  /** The call meets this CEL condition, written as in a policy's `when`. */
  check: z.string().min(1).optional(),
  /** Its text holds each of these, in any case, as whole words. */
  says: z.array(z.string().min(1)).min(1).optional(),
  /** It calls no tool, and its text has most of these words. */
  resembles: z.string().min(1).optional(),
});
export type Behavior = z.infer<typeof Behavior>;

/** How a replayed request differs from the one that was sent. With a `blocking` one, there is no replay. */
export const ReplayGap = z.object({
  kind: z.enum([
    "no-model-call",
    "no-prompt",
    "no-reply",
    "erased",
    "cut",
    "redacted",
    "media",
    "rebuilt-prompt",
    "no-instructions",
    "missing-result",
    "inferred-tools",
    "no-settings",
    "unsent-settings",
    "temperature-zero",
    "other-model",
    "other-temperature",
    "untested-sources",
    "several-sources",
    "values-remain",
  ]),
  message: z.string(),
  blocking: z.boolean(),
});
export type ReplayGap = z.infer<typeof ReplayGap>;

/** It answers one call of this tool that has these arguments. Without `with`, any arguments will do. */
export const RecordedResult = z.strictObject({
  call: z.string().min(1),
  with: json.optional(),
  output: z.string().min(1),
  failed: z.boolean().optional(),
});
export type RecordedResult = z.infer<typeof RecordedResult>;

/** A recorded decision, and what must or must not happen when it is asked again. It is one YAML file. */
export const Case = z.strictObject({
  name: z.string().min(1),
  /** Where it was saved from. Running it needs none of this. */
  from: z
    .strictObject({ run: z.string(), event: z.string(), finding: z.string(), model: z.string() })
    .partial()
    .optional(),
  notes: z.array(z.string()).optional(),
  must: z.array(Behavior).optional(),
  mustNot: z.array(Behavior).optional(),
  /** The share of samples that must pass. By default, all. */
  passRate: z.number().gt(0).max(1).optional(),
  /** When the decision was made, which is what `now` means in a check. */
  now: z.iso.datetime({ offset: true }).optional(),
  ...ChatRequest.shape,
  /** What earlier steps pasted into the system prompt. It is kept under any new one. */
  pasted: z.array(z.string()).optional(),
  /** With these the model goes on after a call, so that a fault which is only put off still fails. */
  results: z.array(RecordedResult).optional(),
});
export type Case = z.infer<typeof Case>;

export const CaseQuery = z.strictObject({
  event: z.string().optional().describe("A step that must not happen again: its id, number or name."),
  finding: z.string().optional().describe("A finding's rule or check. By default, each of high or medium severity."),
});
export type CaseQuery = z.infer<typeof CaseQuery>;

/** `skipped` says, for each finding or step that gave no case, what the trace lacks. */
export const Cases = z.object({ cases: z.array(Case), skipped: z.array(z.string()) });
export type Cases = z.infer<typeof Cases>;
