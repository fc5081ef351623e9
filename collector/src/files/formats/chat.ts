import {
  blocksText,
  canonicalJson,
  InputError,
  isModelItem,
  isObject,
  type Json,
  type JsonObject,
  usualMessage,
} from "@headwater/model";
import { newTally } from "../../crowding.ts";
import { FieldError, mapList, within } from "../../fields.ts";
import { checkDepth } from "../../limits.ts";
import { readMessage } from "../../transcript/chat-message.ts";
import { fieldsOf, label, scoreOf } from "../../transcript/loose-fields.ts";
import { transcriptsToRecords } from "../../transcript/to-records.ts";
import type { Reply, Step, Transcript } from "../../transcript/transcript.ts";
import { withWrittenCalls } from "../../transcript/written-calls.ts";
import { type Item, itemsOf, labelled, lineLabel, readItem } from "../documents.ts";
import type { Document, FileContext, Format } from "../format.ts";

const LIST_KEYS = ["messages", "traj", "history", "conversation"];
/** Common words in any JSON, so they count only where they hold messages. */
const VAGUE_KEYS = ["contents", "input"];
const KEY_NAMES = '"messages", "traj", "history", "conversation", "contents" or "input"';

export const chat: Format = {
  name: "chat",
  description: `OpenAI, Anthropic, Bedrock, Gemini, LangChain or Vercel chat messages (a list, bare or under ${KEY_NAMES}; one run, a list of runs, or JSON Lines)`,
  whole: true,

  matches: (documents) => runsOf(documents).some(({ value }) => isMessage(value) || isRun(value)),

  read(documents, context) {
    const tally = newTally(context.limits);
    for (const { value } of runsOf(documents)) tally("records", 1 + countMessages(value));
    const transcripts = documents.some(({ value }) => isMessage(value))
      ? [readMessageLines(documents, context)]
      : runsOf(documents).map((item) => readItem(item, (run) => readRun(run, context)));
    if (transcripts.every(({ steps }) => !steps?.length)) throw new InputError("the file holds no messages");
    return transcriptsToRecords(transcripts.map(withTaggedCalls), context.limits);
  },
};

/** Such a chat has an id of its own, so that it does not clash with what release 0.1.0 made of it. */
function withTaggedCalls(chat: Transcript): Transcript {
  const steps = withWrittenCalls(chat.steps ?? []);
  return steps === chat.steps ? chat : { ...chat, content: ["written calls", chat.content], steps };
}

function isMessage(value: Json): boolean {
  return hasRole(value) && listKeyOf(value as JsonObject) === undefined;
}

function hasRole(value: Json): boolean {
  return isObject(value) && "role" in usualMessage(value);
}

function isRun(value: Json): boolean {
  return Array.isArray(value) ? value.some(isMessage) : isObject(value) && listKeyOf(value) !== undefined;
}

/** A run may use one of the keys for something else, such as a conversation's id. */
function listKeyOf(run: JsonObject): string | undefined {
  const holdsMessages = (key: string): boolean => Array.isArray(run[key]) && run[key].some(hasRole);
  const keys = [...LIST_KEYS.filter((key) => key in run), ...VAGUE_KEYS.filter(holdsMessages)];
  const lists = keys.filter((key) => Array.isArray(run[key]));
  return lists.find((key) => isRun(run[key])) ?? lists[0] ?? ("role" in run ? undefined : keys[0]);
}

function countMessages(run: Json): number {
  const messages = isObject(run) ? run[listKeyOf(run) ?? ""] : run;
  return Array.isArray(messages) ? messages.length : 0;
}

function runsOf(documents: Document[]): Item[] {
  return itemsOf(documents, (list) => !list.some(isMessage));
}

function readMessageLines(documents: Document[], context: FileContext): Transcript {
  const steps = documents.map(({ value, line }, index) =>
    labelled(lineLabel(line), () => readMessage(value, index, context)),
  );
  const messages = documents.map(({ value }) => value);
  return { content: [{}, messages], steps: joinItems(messages, steps) };
}

function readRun(run: Json, context: FileContext): Transcript {
  if (Array.isArray(run)) return readTranscript({}, "", run, context);
  const key = isObject(run) ? listKeyOf(run) : undefined;
  if (key === undefined) throw new FieldError("", `has no list of messages under ${KEY_NAMES}`);
  // Benchmarks keep the expected answers under `info`. An analysis must never see them.
  const { info: _, [key]: messages, ...about } = run as JsonObject;
  return readTranscript(about, key, messages, context);
}

function readTranscript(about: JsonObject, key: string, messages: Json, context: FileContext): Transcript {
  for (const [field, value] of Object.entries(about)) within(field, () => checkDepth(value, context.limits));
  const steps = mapList(messages, key, (message, index) => readMessage(message as Json, index, context));
  // A logged Responses call has the answer beside its input.
  const output = key === "input" && Array.isArray(about.output) && about.output.some(hasRole) ? about.output : [];
  const answer = mapList(output, "output", (item, index) => readMessage(item as Json, steps.length + index, context));
  const system =
    about.system ??
    about.systemInstruction ??
    about.system_instruction ??
    (key === "input" ? about.instructions : null);
  const score = scoreOf(about.reward);
  const tools = about.tools ?? about.functions ?? fieldsOf(about.toolConfig).tools;
  return {
    content: [about, messages],
    name: label(about.name) ?? label(about.title),
    task: label(about.task_id),
    model: label(about.model ?? about.modelId),
    tools: tools == null || typeof tools === "string" ? (tools ?? undefined) : canonicalJson(tools),
    score,
    failed: score === 0,
    steps: [
      ...(system ? [systemStep(system)] : []),
      ...joinItems([messages ?? [], output].flat(), [...steps, ...answer]),
    ],
  };
}

function systemStep(system: Json): Step {
  return { kind: "input", role: "system", text: blocksText(fieldsOf(system).parts ?? system) };
}

/** Takes the steps of each message. Responses items that the model wrote in a row are one reply. */
function joinItems(messages: Json[], steps: Step[][]): Step[] {
  let open: Reply | undefined;
  return steps.flatMap((own, at) => {
    const [first, ...rest] = own;
    if (open && first?.kind === "reply" && (isModelItem(messages[at]) || isModelItem(messages[at - 1]))) {
      for (const part of first.parts) open.parts.push(part);
      return rest;
    }
    open = first?.kind === "reply" ? first : undefined;
    return own;
  });
}
