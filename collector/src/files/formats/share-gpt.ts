import { canonicalJson, contentText, type Json, type JsonObject, unwrapJson } from "@headwater/model";
import { expected, mapList, object } from "../../fields.ts";
import { isCall, readMessage } from "../../transcript/chat-message.ts";
import { label, objectsOf, scoreOf } from "../../transcript/loose-fields.ts";
import type { Step, Transcript } from "../../transcript/transcript.ts";
import { jsonCallsIn, withWrittenCalls } from "../../transcript/written-calls.ts";
import type { FileContext } from "../format.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

const ROLES: [RegExp, string][] = [
  [/^(?:human|user)$/i, "user"],
  [/^(?:gpt|assistant|chatgpt|model|bard|bing)$/i, "assistant"],
  [/^(?:function|tool)[-_]call$/i, "call"],
  [/^(?:observation|(?:tool|function)(?:[-_]response)?)$/i, "tool"],
  [/^system$/i, "system"],
];

export const shareGpt = transcriptFormat({
  name: "sharegpt",
  description: "ShareGPT conversations",
  whole: true,
  marks: (run) => !run.messages && objectsOf(run.conversations).some((turn) => "from" in turn || "role" in turn),
  read: (documents, context) => mapItems(documents, (run) => readRun(run, context)),
});

function readRun(run: JsonObject, context: FileContext): Transcript {
  const { conversations, system, tools } = run;
  const turns = mapList(conversations, "conversations", (turn, at) =>
    readTurn(object(turn) as JsonObject, at, context),
  );
  const prompt: Step[] = system ? [{ kind: "input", role: "system", text: contentText(system) }] : [];
  const score = scoreOf(run.reward);
  return {
    content: run,
    task: label(run.task_id),
    model: label(run.model),
    tools: tools ? (label(tools) ?? canonicalJson(tools)) : undefined,
    score,
    failed: score === 0,
    steps: withWrittenCalls([...prompt, ...withResultsApart(turns.flat())]),
  };
}

/** Turns must alternate, so calls made together are answered by one observation that lists their results. */
function withResultsApart(steps: Step[]): Step[] {
  return steps.flatMap((step, at) => {
    const asked = steps[at - 1];
    if (step.kind !== "result" || asked?.kind !== "reply" || steps[at + 1]?.kind === "result") return step;
    const results = unwrapJson(step.text);
    const isOneEach =
      Array.isArray(results) && results.length > 1 && results.length === asked.parts.filter(isCall).length;
    return isOneEach ? results.map((result) => ({ ...step, text: contentText(result) })) : step;
  });
}

function readTurn(turn: JsonObject, message: number, context: FileContext): Step[] {
  const from = turn.from ?? turn.role;
  const content: Json = turn.value ?? turn.content ?? "";
  const role = ROLES.find(([names]) => names.test(label(from) ?? ""))?.[1];
  if (!role) throw expected("from", "human, gpt, system, function_call, observation or tool", from);
  if (role !== "call") return readMessage({ ...turn, role, content }, message, context);
  const text = contentText(content);
  const calls = jsonCallsIn(text.split("</think>").at(-1) ?? "");
  if (calls.length === 0) context.warn("a function_call turn names no tool, and was kept as text");
  return [{ kind: "reply", message, parts: calls.length > 0 ? calls : [{ type: "text", content: text }] }];
}
