import { blocksOf, contentText, type Json, type JsonObject, readUsage, unwrapJson } from "@headwater/model";
import { mapList, object } from "../../fields.ts";
import { isCall, readBlocks } from "../../transcript/chat-message.ts";
import { countOf, epochTimeOf, fieldsOf, label, objectsOf } from "../../transcript/loose-fields.ts";
import { announcement, type Place, replyOf } from "../../transcript/steps.ts";
import type { Call, Result, Step, Transcript, Usage } from "../../transcript/transcript.ts";
import { splitAtTag } from "../../transcript/user-turn.ts";
import { textIn, toCall } from "../../transcript/written-calls.ts";
import type { FileContext } from "../format.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

const PERSON_TAG = /<(task|feedback|answer|user_message|user_input)(?: [^<>]{0,100})?>/;
/** The tools with which the model speaks to the person, and the argument that holds its words. */
const SPEECH = new Map(
  Object.entries({ attempt_completion: "result", ask_followup_question: "question", plan_mode_respond: "response" }),
);
const RESULT_HEADING = /^\[(\w+)(?: .{0,20000}?)?\] Result:\s*/s;
const HARNESS_BLOCK =
  /^\s*(?:<environment_details>|<explicit_instructions|<hook_context|\[ERROR\]|\[TASK RESUMPTION\]|# (?:task_progress|TODO LIST))/;
const FAILURE =
  /^(?:The tool execution failed|The user denied this operation|Skipping tool|Tool \[\w+\] was not executed|Command failed with exit code)/;
/** In any other result, such a tag is part of a file or a page. */
const WITH_FEEDBACK = /^(?:The user (?:denied|approved|has provided|provided)|Command is still running)/;
const DIRECTORY = /^# Current (?:Working|Workspace) Directory \((.+)\) Files/m;

/** An `api_conversation_history.json` is a list of messages. Later versions keep the list in an object. */
export const cline = transcriptFormat({
  name: "cline",
  description: "Cline task histories",
  whole: true,
  marks: (item) => isClines(item) || objectsOf(item.messages).some(isClines),

  read(documents, context) {
    const items = mapItems(documents, (item) => item);
    if (items.some((item) => "role" in item)) return [readTask(items, "", context)];
    return mapItems(documents, ({ messages }) => readTask(messages, "messages", context));
  },
});

function isClines(turn: JsonObject): boolean {
  if (turn.role === "assistant") return "modelInfo" in turn;
  const hasDetails = ({ text }: JsonObject): boolean => label(text)?.startsWith("<environment_details>") === true;
  return turn.role === "user" && objectsOf(turn.content).some(hasDetails);
}

function readTask(messages: Json, path: string, context: FileContext): Transcript {
  let calls: Call[] = [];
  const steps = mapList(messages, path, (item, message) => {
    const turn = object(item) as JsonObject;
    const place = { message, time: epochTimeOf(turn.ts) };
    if (turn.role !== "assistant") return readUser(turn, calls, place, context);
    const { modelId, id } = fieldsOf(turn.modelInfo);
    const reply = {
      ...replyOf([turn], place, context),
      model: label(modelId ?? id),
      usage: usageOf(fieldsOf(turn.metrics)),
    };
    if (!reply.parts.some(isCall)) reply.parts = [...reply.parts, ...xmlCallsIn(textIn(reply))];
    calls = reply.parts.filter(isCall);
    return [reply, ...calls.flatMap((call) => speechOf(call, place))];
  }).flat();
  const details = steps.find((step) => step.kind === "input" && step.role === "system" && DIRECTORY.test(step.text));
  const directory = details?.kind === "input" ? DIRECTORY.exec(details.text)?.[1] : undefined;
  return { content: ["cline", messages], actor: "Cline", directory, steps };
}

/** What answers such a call is the person's next message. */
function speechOf({ id, name, arguments: given }: Call, place: Place): Step[] {
  const key = SPEECH.get(name);
  if (key === undefined) return [];
  const said = announcement(contentText(fieldsOf(unwrapJson(given))[key]), place);
  return [{ kind: "result", ...place, callId: id, name, text: "", isError: false }, ...said];
}

/** A result is a block of its own, or text under a heading that may go on in the blocks after it. */
function readUser(turn: JsonObject, calls: Call[], place: Place, context: FileContext): Step[] {
  const results: Result[] = [];
  const texts: string[] = [];
  let open: Result | undefined;
  for (const block of blocksOf(turn).flatMap((block) => readBlocks(block, place.message, context))) {
    if ("type" in block && isCall(block)) continue;
    const text = "kind" in block ? block.text : block.content;
    const [heading = "", name] = RESULT_HEADING.exec(text) ?? [];
    if ("kind" in block || name !== undefined) {
      const stated = "kind" in block ? block : { isError: false };
      const result: Result = { kind: "result", name, ...stated, ...place, text: text.slice(heading.length) };
      results.push(result);
      open = result.text === "" && heading !== "" ? result : undefined;
    } else if (open && !HARNESS_BLOCK.test(text)) open.text += open.text === "" ? text : `\n${text}`;
    else {
      open = undefined;
      texts.push(text);
    }
  }

  const names = new Map(calls.map(({ id, name }) => [id, name]));
  const isSpeech = ({ name, callId }: Result): boolean => SPEECH.has(name ?? names.get(callId) ?? "");
  const answers = results.filter((result) => isSpeech(result) || WITH_FEEDBACK.test(result.text));
  const voices = [
    ...answers.flatMap(({ text }) => splitAtTag(text, PERSON_TAG).filter(({ role }) => role === "person")),
    ...texts.flatMap((text) =>
      /^\s*<(?:environment_details|file_content)/.test(text) ? { role: "system", text } : splitAtTag(text, PERSON_TAG),
    ),
  ];
  // Later versions leave a person's words bare.
  const isBare =
    results.length === 0 &&
    voices.every(({ role }) => role === "system") &&
    !texts.some((text) => HARNESS_BLOCK.test(text) || text.startsWith("<"));
  const inputs = (["system", "person"] as const).flatMap((role): Step[] => {
    const text = voices.flatMap((voice) => (voice.role === role ? voice.text : [])).join("\n");
    return text === "" ? [] : [{ kind: "input", ...place, role: isBare ? "person" : role, text }];
  });
  const ofTools = results.filter((result) => !isSpeech(result));
  return [...ofTools.map((result) => ({ ...result, isError: result.isError || FAILURE.test(result.text) })), ...inputs];
}

/** `<read_file><path>…</path></read_file>`. A file's content may hold any tag, so each value runs to its last closing tag. */
function xmlCallsIn(reply: string): Call[] {
  const text = reply.split("</thinking>").at(-1) ?? "";
  const calls: Call[] = [];
  const opening = /<([a-z]{1,20}(?:_[a-z]{1,20}){1,4})>(?=\s*<)/g;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const end = text.indexOf(`</${found[1]}>`, opening.lastIndex);
    // A reply that was cut off ran no more tools.
    if (end < 0) break;
    calls.push(toCall(found[1], argumentsIn(text.slice(opening.lastIndex, end))));
    opening.lastIndex = end;
  }
  return calls;
}

function argumentsIn(body: string): JsonObject {
  const given = new Map<string, string>();
  const opening = /<(\w{1,40})>/g;
  for (let found = opening.exec(body); found && given.size < 20; found = opening.exec(body)) {
    const end = body.lastIndexOf(`</${found[1]}>`);
    if (end < opening.lastIndex) break;
    given.set(found[1], body.slice(opening.lastIndex, end).trim());
    opening.lastIndex = end;
  }
  return Object.fromEntries(given);
}

/** The extension counts the cache apart from the prompt, and does not tell its reads from its writes. */
function usageOf(metrics: JsonObject): Usage {
  const { prompt, completion, cached } = fieldsOf(metrics.tokens);
  const counts = "tokens" in metrics ? { input: prompt, output: completion, cache_read_input: cached } : metrics;
  return { ...readUsage(counts), costUsd: countOf(metrics.cost) || undefined };
}
