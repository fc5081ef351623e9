import { contentText, isObject, type JsonObject } from "@headwater/model";
import { readMessage } from "../../transcript/chat-message.ts";
import { fieldsOf } from "../../transcript/loose-fields.ts";
import { announcement } from "../../transcript/steps.ts";
import type { Step } from "../../transcript/transcript.ts";
import { splitAtTag } from "../../transcript/user-turn.ts";
import type { FileContext } from "../format.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

/** Cursor writes no times, ids or tokens, and as a rule no tool's result. */
export const cursor = transcriptFormat({
  name: "cursor",
  description: "Cursor agent transcripts",
  whole: true,
  marks: (line) => "role" in line && "content" in fieldsOf(line.message) && !("content" in line || "type" in line),

  read(documents, context) {
    const lines = mapItems(documents, (line, index) => ({ line, steps: readLine(line, index, context) }));
    return [
      {
        content: ["cursor", lines.map(({ line }) => line)],
        actor: "Cursor",
        failed: lines.at(-1)?.line.status === "error",
        steps: lines.flatMap(({ steps }) => steps),
      },
    ];
  },
});

function readLine({ role, message: said, type, error }: JsonObject, message: number, context: FileContext): Step[] {
  if (type === "turn_ended") return announcement(contentText(error), { message });
  if (!isObject(said)) return [];
  return readMessage({ ...said, role: role ?? null }, message, context).flatMap((step): Step[] => {
    if (step.kind !== "input" || !step.text.includes("<user_query>")) return [step];
    return splitAtTag(step.text, /<(user_query)>/).map((voice) => ({ ...step, ...voice }));
  });
}
