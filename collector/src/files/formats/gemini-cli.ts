import { blockParts, blocksOf, COMPACTION, contentText, type Json, type JsonObject, readUsage } from "@headwater/model";
import { quote } from "../../fields.ts";
import { fieldsOf, label, objectsOf, timeOf } from "../../transcript/loose-fields.ts";
import { failedCall, type Place, wordsOf } from "../../transcript/steps.ts";
import type { Input, Result, Step, Transcript } from "../../transcript/transcript.ts";
import { voicesOf } from "../../transcript/user-turn.ts";
import { toCall } from "../../transcript/written-calls.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

/** The last three are only shown on the screen. */
const KNOWN_TYPES = new Set<Json>(["user", "gemini", "error", "warning", "info"]);
const HARNESS_TAG = /^(?:session|hook|loaded)_context$/;
const HARNESS_WORDS =
  /^(?:System: |Please continue\.$|This is the Gemini CLI\.|Here is (?:the user's editor|a summary of changes in the user's editor) context)/;
/** Those that no model answers. */
const OWN_COMMAND =
  /^\/(?:about|auth|chat|clear|compress|exit|help|mcp|memory|model|quit|resume|rewind|settings|stats|theme|tools)(?: |$)/;
/** What follows is the text of the files that the person named with `@`. */
const REFERENCED_FILES = "--- Content from referenced files ---";
const DIRECTORY = /(?:\*\*Workspace Directories:\*\*\s+- |working in the directory: )(.+)/;

interface Session {
  header: JsonObject;
  /** By id, in the order in which they first came. */
  messages: Map<Json | undefined, JsonObject>;
}

export const geminiCli = transcriptFormat({
  name: "gemini-cli",
  description: "Gemini CLI sessions",
  whole: false,
  marks: isHeader,

  /** A session is one object, or a line for each change. What a rewind or a summary took back did happen, and stays. */
  read(documents, { warn }) {
    const sessions: Session[] = [];
    mapItems(documents, (line) => {
      if (isHeader(line)) sessions.push({ header: line, messages: new Map() });
      const messages = sessions.at(-1)?.messages;
      if ("id" in line) messages?.set(line.id, line);
      for (const turn of objectsOf(line.messages ?? fieldsOf(line.$set).messages)) {
        if (!messages?.has(turn.id)) messages?.set(turn.id ?? messages.size, turn);
      }
    });
    for (const { type } of sessions.flatMap(({ messages }) => [...messages.values()])) {
      if (!KNOWN_TYPES.has(type)) warn(`messages of type ${quote(contentText(type))} are not known, and were left out`);
    }
    return sessions.map(readSession);
  },
});

function isHeader(line: JsonObject): boolean {
  return "sessionId" in line && "projectHash" in line;
}

function readSession({ header, messages }: Session): Transcript {
  const turns = [...messages.values()];
  const speaker = header.kind === "subagent" ? "agent" : "person";
  const texts = turns.map((turn) => textsOf(turn).join("\n").trim());
  const firstPlaces = new Map(texts.map((text, at) => [text, at] as const).reverse());
  // After a summary, the turns that are kept are written again under new ids, and those replies name no model.
  let isRewritten = false;
  const steps = turns.toReversed().map((turn, back) => {
    const message = turns.length - 1 - back;
    const place = { message, id: label(turn.id), time: timeOf(turn.timestamp) };
    const text = texts[message];
    if (turn.type === "gemini") {
      isRewritten = Array.isArray(turn.content) && !turn.model && !turn.tokens && !turn.toolCalls;
      return isRewritten ? [] : readReply(turn, place);
    }
    if (turn.type === "error" && text.includes("API Error")) return [failedCall(text, place)];
    const isCopy = isRewritten && firstPlaces.get(text) !== message;
    return turn.type === "user" && !isCopy ? readUser(text, speaker, place) : [];
  });

  return {
    // A session goes on in a new file when its history is cleared.
    content: ["gemini-cli", header.sessionId, header.startTime ?? null],
    runKey: /\d{2}/.test(contentText(header.sessionId)) ? header.sessionId : undefined,
    grows: true,
    actor: "Gemini CLI",
    directory: DIRECTORY.exec(texts[0] ?? "")?.[1],
    steps: steps.reverse().flat(),
  };
}

/** Calls and results are left out: `toolCalls` has them. */
function textsOf(turn: JsonObject): string[] {
  return blocksOf(turn)
    .flatMap(blockParts)
    .flatMap((part) => (part.type === "text" || part.type === "media" ? part.content : []));
}

function readUser(text: string, speaker: Input["role"], place: Place): Step[] {
  const said = (role: Input["role"], text: string, name?: string): Step[] =>
    text === "" ? [] : [{ kind: "input", ...place, id: place.id && `${place.id} ${role}`, role, name, text }];
  if (text.endsWith("</state_snapshot>")) return said("agent", text, COMPACTION);

  if (HARNESS_WORDS.test(text) || OWN_COMMAND.test(text)) return said("system", text);
  const [typed, ...files] = text.split(REFERENCED_FILES);
  const voices = voicesOf(typed.split(/(?=<hook_context>)/), HARNESS_TAG, speaker);
  const by = (role: Input["role"]): string[] => voices.filter((voice) => voice.role === role).map(({ text }) => text);
  return [...said("system", [...by("system"), ...files].join("\n")), ...said(speaker, by(speaker).join("\n"))];
}

function readReply(turn: JsonObject, place: Place): Step[] {
  const thoughts = objectsOf(turn.thoughts).map(
    ({ subject, description }) => `${contentText(subject)}\n${contentText(description)}`,
  );
  const calls = objectsOf(turn.toolCalls);
  const results = calls.flatMap((call) => resultOf(call, place));
  return [
    {
      kind: "reply",
      ...place,
      additions: calls.length + results.length + (turn.tokens ? 1 : 0),
      model: label(turn.model),
      usage: readUsage({ ...fieldsOf(turn.tokens), tool_use_prompt: fieldsOf(turn.tokens).tool }),
      parts: [
        ...wordsOf(thoughts.join("\n").trim(), textsOf(turn).join("\n")),
        ...calls.map(({ id, name, args }) => toCall(label(name) ?? "tool", args, label(id))),
      ],
    },
    ...results,
  ];
}

function resultOf({ id, name, status, result, resultDisplay, timestamp }: JsonObject, { message }: Place): Result[] {
  const isError = status === "error" || status === "cancelled";
  if (!isError && status !== "success") return [];
  // The list may hold the results of the calls beside it too.
  const answers = objectsOf([result].flat()).map((part) => fieldsOf(part.functionResponse));
  const { response } = answers.find((answer) => answer.id === id) ?? answers[0] ?? {};
  const { output, error } = fieldsOf(response);
  const text = contentText(error ?? output ?? response ?? result ?? resultDisplay);
  return [
    {
      kind: "result",
      message,
      time: timeOf(timestamp),
      callId: label(id),
      name: label(name),
      text,
      isError: isError || !!error,
    },
  ];
}
