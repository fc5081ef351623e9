import {
  blocksOf,
  COMPACTION,
  canonicalJson,
  contentText,
  type Json,
  type JsonObject,
  oneLine,
  readUsage,
  STANDARD_TIER,
  unwrapJson,
} from "@headwater/model";
import { mapList } from "../fields.ts";
import type { FileContext } from "../files/format.ts";
import { isCall, readBlocks } from "./chat-message.ts";
import { countOf, fieldsOf, label, objectsOf, timeOf } from "./loose-fields.ts";
import { failedCall } from "./steps.ts";
import type { Call, Input, Part, Reply, Result, Step, SubAgent } from "./transcript.ts";
import { voicesOf } from "./user-turn.ts";

const HARNESS_TAG = /^(?:(?:local-)?command|system|bash|task|teammate|user|session|ide)[-_]/;
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/;
/** The model of a reply that Claude Code wrote itself. */
const SYNTHETIC = "<synthetic>";

type Place = { id: string; message: number; time?: bigint; copied?: boolean };

/** The steps of one agent in a Claude Code transcript. Lines of other types hold nothing that a model saw. */
export class ClaudeThread {
  readonly steps: Step[] = [];
  mended = false;
  private readonly replies = new Map<string, Reply>();
  private readonly openCalls = new Map<string | undefined, Call>();
  /** A slash command is a request only if a model goes on to answer it, as it does `/init` and not `/clear`. */
  private command?: Input;

  constructor(
    private readonly speaker: Input["role"],
    private readonly context: FileContext,
  ) {}

  read(line: JsonObject, index: number): void {
    const copied = "sessionId" in fieldsOf(line.forkedFrom);
    const place = { id: label(line.uuid) ?? `${index}`, message: index, time: timeOf(line.timestamp), copied };
    if (line.type === "assistant") this.readReply(line, place);
    else if (line.type === "user") this.readUser(line, place);
    else if (line.type === "attachment") this.readAttachment(fieldsOf(line.attachment), place);
    else if (line.subtype === "api_error" || line.subtype === "api_retry") this.readRetry(line, place);
  }

  /** Gives a sub-agent to the open call that its first line names, or whose prompt that line repeats. */
  adopt(id: string, firstLine: JsonObject): boolean {
    const brief = contentText(fieldsOf(firstLine.message).content);
    const call =
      this.openCalls.get(id) ??
      [...this.openCalls.values()].find((call) => !call.agents && argumentsOf(call).prompt === brief);
    if (call) call.agents = [subAgent(id, call)];
    return call !== undefined;
  }

  /** Each block of a reply has a line of its own, and each of those repeats the reply's usage so far. */
  private readReply(line: JsonObject, place: Place): void {
    const message = fieldsOf(line.message);
    const { parts, results } = this.blocks(message, place);
    const scripted = message.model === SYNTHETIC;
    const id = label(message.id) ?? label(line.requestId) ?? place.id;
    let reply = this.replies.get(id);
    if (!reply) {
      reply = { kind: "reply", ...place, id, parts: [] };
      this.replies.set(id, reply);
      this.steps.push(reply);
    }
    reply.time = place.time ?? reply.time;
    reply.lastMessage = place.message;
    for (const part of parts) {
      reply.parts.push(part);
      if (isCall(part)) this.openCalls.set(part.id, Object.assign(part, { time: place.time }));
    }
    if (line.isApiErrorMessage === true) reply.error = oneLine(contentText(message.content), 300);
    else if (scripted) reply.scripted = true;
    if (!scripted) {
      reply.model = label(message.model);
      reply.responseId = label(message.id);
      // A copy of an early line may come after the last, which alone has the full count.
      const usage = { ...readUsage(message.usage), costUsd: countOf(line.costUSD) };
      const iterations = objectsOf(fieldsOf(message.usage).iterations);
      this.mended ||=
        (usage.tier ?? STANDARD_TIER) !== STANDARD_TIER || iterations.some(({ type }) => type !== "message");
      if ((usage.output ?? 0) >= (reply.usage?.output ?? 0)) reply.usage = usage;
    }
    for (const result of results) this.steps.push(result);
    if (this.command && !reply.scripted)
      Object.assign(this.command, { role: this.speaker, lastMessage: place.message });
    this.command = undefined;
  }

  /** A request that failed, and that Claude Code will send again. */
  private readRetry({ error, error_status }: JsonObject, place: Place): void {
    const { status = error_status, error: body, cause = error } = fieldsOf(error);
    const reason = fieldsOf(fieldsOf(body).error ?? body).message ?? cause;
    this.steps.push(failedCall(`API Error: ${contentText(status)} ${contentText(reason)}`, place));
    this.mended = true;
  }

  private readUser(line: JsonObject, place: Place): void {
    const { parts, results } = this.blocks(fieldsOf(line.message), place);
    const agent = label(fieldsOf(line.toolUseResult).agentId);
    for (const result of results) {
      const call = this.openCalls.get(result.callId);
      this.openCalls.delete(result.callId);
      if (agent !== undefined && !call?.agents) result.agents = [subAgent(agent, call)];
      this.steps.push(result);
    }
    const texts = parts.flatMap((part) => (isCall(part) ? [] : part.content));
    const text = texts.join("\n");
    if (texts.length === 0) return;
    if (line.isCompactSummary === true) this.say({ role: "agent", name: COMPACTION, text }, place);
    else if (line.isMeta === true || line.isSynthetic === true) this.say({ role: "system", text }, place);
    else this.readTyped(texts, place);
  }

  private readTyped(texts: string[], place: Place): void {
    const text = texts.join("\n").trim();
    const name = text.startsWith("<command-") ? between("command-name", text) : undefined;
    this.command = undefined;
    if (name !== undefined) {
      const typed = `${name} ${between("command-args", text) ?? ""}`.trim();
      this.command = this.say({ role: "system", name: "command", text: typed }, place);
    } else if (INTERRUPTION.test(text)) {
      this.say({ role: "system", name: "interruption", text }, place);
    } else {
      for (const voice of voicesOf(texts, HARNESS_TAG, this.speaker))
        this.say(voice, { ...place, id: `${place.id} ${voice.role}` });
    }
  }

  /** What was typed while the agent worked, or a file or note that the harness put before the model. */
  private readAttachment(attachment: JsonObject, place: Place): void {
    if (attachment.type === "queued_command") this.readTyped([contentText(attachment.prompt)], place);
    else if (!/^(?:\[\]|)$/.test(contentText(attachment.content ?? attachment.snippet)))
      this.say({ role: "system", name: "attachment", text: canonicalJson(attachment) }, place);
  }

  private say(said: Pick<Input, "role" | "name" | "text">, place: Place): Input {
    const input: Input = { kind: "input", ...place, ...said };
    this.steps.push(input);
    return input;
  }

  private blocks(message: JsonObject, place: Place): { parts: Part[]; results: Result[] } {
    const blocks = mapList(blocksOf(message), "message.content", (block) =>
      readBlocks(block as Json, place.message, this.context),
    ).flat();
    const results = blocks.filter((block) => "kind" in block);
    return {
      parts: blocks.filter((block) => "type" in block),
      results: results.map((result, at) => ({ ...result, ...place, id: `${place.id} result ${at}` })),
    };
  }
}

function argumentsOf(call: Call | undefined): JsonObject {
  return fieldsOf(call && unwrapJson(call.arguments));
}

function subAgent(id: string, call: Call | undefined): SubAgent {
  const { description, subagent_type: type } = argumentsOf(call);
  return { id, name: label(description) ?? label(type) };
}

function between(tag: string, text: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start < 0 || end < start ? undefined : text.slice(start + `<${tag}>`.length, end);
}
