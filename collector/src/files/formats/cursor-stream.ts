import { contentText, isObject, type JsonObject } from "@headwater/model";
import { readMessage } from "../../transcript/chat-message.ts";
import { epochTimeOf, fieldsOf, label } from "../../transcript/loose-fields.ts";
import type { Step } from "../../transcript/transcript.ts";
import { toCall } from "../../transcript/written-calls.ts";
import type { FileContext } from "../format.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

/** What `cursor-agent --output-format stream-json` prints. But for its tool calls, it looks like Claude Code's. */
export const cursorStream = transcriptFormat({
  name: "cursor-stream",
  description: "Cursor's stream-json",
  whole: true,
  marks: (line) => line.type === "tool_call" && isObject(line.tool_call) && "session_id" in line,

  read(documents, context) {
    const lines = mapItems(documents, (line) => line);
    const steps: Step[] = [];
    for (const step of mapItems(documents, (line, index) => readLine(line, index, context)).flat()) {
      const last = steps.at(-1);
      if (step.kind === "reply" && last?.kind === "reply") last.parts.push(...step.parts);
      else steps.push(step);
    }
    const start = lines.find(({ subtype }) => subtype === "init");
    return [
      {
        content: ["cursor", lines],
        actor: "Cursor",
        model: label(start?.model),
        directory: label(start?.cwd),
        failed: lines.at(-1)?.is_error === true,
        steps,
      },
    ];
  },
});

function readLine(line: JsonObject, message: number, context: FileContext): Step[] {
  if (line.type === "user" || line.type === "assistant") {
    // With partial output on, each piece of a text is printed before the whole.
    const isPiece = line.type === "assistant" && "timestamp_ms" in line && !("model_call_id" in line);
    return isPiece ? [] : readMessage(line.message ?? null, message, context);
  }
  const [key, body] = Object.entries(fieldsOf(line.tool_call)).find(([key]) => /ToolCall$|^function$/.test(key)) ?? [];
  if (key === undefined) return [];
  const { name, args, arguments: written, result } = fieldsOf(body);
  const place = { message, time: epochTimeOf(line.timestamp_ms) };
  const callId = label(line.call_id);
  if (line.subtype === "started") {
    const call = toCall(label(name) ?? key.replace(/ToolCall$/, ""), args ?? written, callId);
    return [{ kind: "reply", ...place, parts: [call] }];
  }
  if (line.subtype !== "completed") return [];
  // A result has one key for how it ended: `success`, or else `error`, `failure`, `rejected` and the like.
  const { success } = fieldsOf(result);
  const isError = success === undefined && Object.values(fieldsOf(result)).some(isObject);
  return [{ kind: "result", ...place, callId, text: contentText(success ?? result), isError }];
}
