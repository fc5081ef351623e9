import {
  blocksOf,
  COMPACTION,
  canonicalJson,
  contentText,
  type JsonObject,
  readUsage,
  reasoningText,
  STANDARD_TIER,
  type TokenCounts,
  tierOf,
  unwrapJson,
} from "@headwater/model";
import { isCall, readCall } from "./chat-message.ts";
import { countOf, fieldsOf, label, timeOf } from "./loose-fields.ts";
import { failedCall } from "./steps.ts";
import type { Call, Input, Part, Reply, Result, Step, Usage } from "./transcript.ts";
import { voicesOf } from "./user-turn.ts";

const HARNESS_TAG = /^(?:skill|\w+_(?:context|instructions|notification|aborted|command|action|plugins|prompt))$/;
const PROJECT_NOTES = /^# AGENTS\.md instructions/;
const SPAWN = "spawn_agent";
/** How Codex tells the model that it did not carry out a call. */
const REFUSAL =
  /^(?:apply_patch verification failed|invalid patch|patch rejected|(?:exec )?command rejected|rejected by user|aborted by user|failed in sandbox|unsupported (?:custom tool )?call|(?:exec_command|write_stdin|unified exec) failed|execution error|Wall time: [\d.]+ seconds\naborted by user)/;

type Place = { message: number; time?: bigint };

/**
 * The steps of one Codex thread. They come from its response items. Its events say the same again for the screen,
 * so only what the items lack is taken from them.
 */
export class CodexThread {
  readonly steps: Step[] = [];
  private readonly spawns = new Map<string | undefined, Call>();
  mended = false;
  /** An event may tell of a call's failure before its result or after. */
  private readonly failedCalls = new Set<string | undefined>();
  private readonly results = new Map<string | undefined, Result>();
  private model?: string;
  private tier?: string;
  /** Tokens that are recorded for a response, but that no running total has counted. */
  private unclaimed?: Usage;
  /** The reply that further items may belong to. A rollout marks no reply's end, but follows it with a token count. */
  private open?: Reply;
  private uncounted?: Reply;
  private total?: Usage;
  private countsTokens = false;

  constructor(private readonly speaker: Input["role"]) {}

  instruct(meta: JsonObject, message: number, time: bigint | undefined): void {
    const text = contentText(fieldsOf(meta.base_instructions).text ?? meta.base_instructions);
    if (text !== "") this.say({ role: "system", text }, { message, time });
  }

  read(line: JsonObject, message: number): void {
    const place = { message, time: timeOf(line.timestamp) };
    const payload = fieldsOf(line.payload);
    if (line.type === "response_item" || !("payload" in line)) this.readItem("payload" in line ? payload : line, place);
    else if (line.type === "event_msg") this.readEvent(payload, place);
    else if (line.type === "turn_context") {
      this.model = label(payload.model) ?? this.model;
      this.readTier(payload);
      if (this.open?.parts.length) this.open = undefined;
    } else if (line.type === "token_usage_record") this.record(readUsage(payload.usage), place);
    else if (line.type === "compacted") {
      if (this.unclaimed) this.insert({ kind: "reply", ...place, model: this.model, usage: this.unclaimed, parts: [] });
      this.unclaimed = undefined;
      this.say({ role: "agent", name: COMPACTION, text: contentText(payload.message) }, place);
    }
  }

  /** A line from before a fork: the model saw it, but it did not happen here. */
  readCopy({ type, payload, timestamp }: JsonObject, message: number): void {
    const { role, content, output } = fieldsOf(payload);
    const text = type === "response_item" ? contentText(content ?? output) : "";
    if (text === "") return;
    const place = { message, time: timeOf(timestamp) };
    this.say({ role: role === "developer" ? "system" : "agent", name: "copied context", text }, place);
  }

  private readItem(item: JsonObject, place: Place): void {
    const type = label(item.type) ?? "";
    if (type === "message" && item.role !== "assistant") this.readMessage(item, place);
    else if (type === "message") this.add({ type: "text", content: contentText(item.content) }, place);
    else if (type === "reasoning") this.add({ type: "reasoning", content: reasoningText(item) }, place);
    else if (type.endsWith("_call")) this.readCall(type, item, place);
    else if (type.endsWith("_output")) this.readOutput(item, place);
  }

  private readMessage(item: JsonObject, place: Place): void {
    const texts = blocksOf(item).map((block) => contentText(block));
    const notes = texts.filter((text) => item.role !== "user" || PROJECT_NOTES.test(text));
    if (notes.length > 0) this.say({ role: "system", text: notes.join("\n") }, place);
    const rest = texts.filter((text) => !notes.includes(text));
    for (const voice of voicesOf(rest, HARNESS_TAG, this.speaker)) this.say(voice, place);
  }

  private readCall(type: string, item: JsonObject, place: Place): void {
    const id = label(item.call_id) ?? label(item.id) ?? `line-${place.message}`;
    const given = { name: type.replace(/_call$/, ""), input: item.action ?? null, ...item };
    const call = { ...readCall(id, given), time: place.time };
    if (call.name === SPAWN) this.spawns.set(id, call);
    this.add(call, place);
    // The provider runs its own tools, such as web search, and keeps their results to itself.
    if (item.call_id == null && (item.status === "completed" || item.status === "failed"))
      this.steps.push({ kind: "result", ...place, callId: id, text: "", isError: item.status === "failed" });
  }

  private readOutput(item: JsonObject, place: Place): void {
    const callId = label(item.call_id);
    const text = contentText(item.output ?? item.tools);
    const result: Result = { kind: "result", ...place, callId, text, isError: false };
    this.results.set(callId, result);
    if (this.failedCalls.has(callId) || REFUSAL.test(text)) this.fail(callId, place);
    const spawn = this.spawns.get(callId);
    if (spawn && !spawn.agents) {
      const answer = unwrapJson(text);
      const { agent_id: id, nickname } = fieldsOf(answer);
      if (typeof id === "string") result.agents = [{ id, name: label(nickname) }];
      // A spawn that is refused answers in plain words.
      else result.isError ||= typeof answer === "string";
    }
    this.steps.push(result);
  }

  private readEvent(event: JsonObject, place: Place): void {
    if (event.type === "token_count") this.count(fieldsOf(event.info), place);
    if (event.type === "thread_settings_applied") this.readTier(fieldsOf(event.thread_settings));
    const ended = fieldsOf(event.item ?? event);
    if (hasFailed(ended)) this.fail(label(ended.call_id ?? ended.id), place);
    this.readError(event, place);
    const spawn = this.spawns.get(label(event.call_id));
    const id = label(event.new_thread_id ?? event.agent_thread_id);
    if (spawn && id !== undefined) spawn.agents = [{ id, name: label(event.new_agent_nickname) }];
  }

  /** A turn that ends in an error says so again as it completes. */
  private readError(event: JsonObject, place: Place): void {
    const isError = event.type === "error" || event.type === "stream_error";
    const error = isError ? event : event.type === "task_complete" ? fieldsOf(event.error) : {};
    const text = [error.message, error.additional_details].map(contentText).join(" ").trim();
    const last = this.steps.at(-1);
    if (text !== "" && (isError || !(last?.kind === "reply" && last.error)))
      this.insert(failedCall(text, place, this.model));
  }

  private readTier(settings: JsonObject): void {
    if ("service_tier" in settings) this.tier = tierOf(settings.service_tier);
    this.mended ||= (this.tier ?? STANDARD_TIER) !== STANDARD_TIER;
  }

  private fail(callId: string | undefined, { message }: Place): void {
    const result = this.results.get(callId);
    if (result) Object.assign(result, { isError: true, lastMessage: message });
    this.failedCalls.add(callId);
    this.mended = true;
  }

  /** A call that left no item. Its own id keeps the others' places as they are. */
  private insert(reply: Reply): void {
    this.steps.push({ ...reply, id: `line ${reply.message}` });
    this.mended = true;
  }

  /** The running total leaves out a compaction, and a reply whose turn was cut short. */
  private record(usage: Usage, { message }: Place): void {
    const billed = { ...usage, tier: this.tier };
    if (this.uncounted && !this.uncounted.usage) Object.assign(this.uncounted, { usage: billed, lastMessage: message });
    else this.unclaimed = billed;
  }

  /** Totals are cumulative, and are repeated when only the rate limits have changed. */
  private count(info: JsonObject, place: Place): void {
    this.countsTokens = true;
    const before = this.total;
    const total = usageOf(fieldsOf(info.total_token_usage));
    if (!total.input || canonicalJson(total) === canonicalJson(before)) return;
    this.total = total;
    // Some versions write a reply's count before its items.
    const reply = this.uncounted ?? this.begin(place);
    const last = usageOf(fieldsOf(info.last_token_usage));
    reply.usage = { ...(last.input ? last : difference(total, before)), tier: this.tier };
    this.unclaimed = undefined;
    reply.lastMessage = place.message;
    this.uncounted = undefined;
    this.open = reply.parts.length === 0 ? reply : undefined;
  }

  private add(part: Part, place: Place): void {
    // Tools run while a reply is still coming, so a call may follow the result of one that was asked for with it.
    const goesOn = this.steps.at(-1)?.kind !== "result" || (isCall(part) && this.countsTokens);
    const reply = this.open && goesOn ? this.open : this.begin(place);
    reply.parts.push(part);
    reply.time = place.time ?? reply.time;
    reply.lastMessage = place.message;
  }

  private begin(place: Place): Reply {
    const reply: Reply = { kind: "reply", ...place, model: this.model, parts: [] };
    this.steps.push(reply);
    this.open = reply;
    this.uncounted = reply;
    return reply;
  }

  private say(said: Pick<Input, "role" | "name" | "text">, place: Place): void {
    this.steps.push({ kind: "input", ...place, ...said });
    this.open = undefined;
    if (said.role === this.speaker) this.uncounted = undefined;
  }
}

/** Of the event that ends a call. A command's exit code is in its result, where the analyzer weighs it. */
function hasFailed({ type, success, status, result }: JsonObject): boolean {
  const { Err: error, Ok: answer } = fieldsOf(result);
  const isCommand = type === "exec_command_end" || type === "CommandExecution";
  return (
    success === false ||
    status === "declined" ||
    (status === "failed" && !isCommand) ||
    error != null ||
    fieldsOf(answer).isError === true
  );
}

function usageOf(tokens: JsonObject): Usage {
  return {
    input: countOf(tokens.input_tokens),
    output: countOf(tokens.output_tokens),
    cacheRead: countOf(tokens.cached_input_tokens),
    cacheWrite: countOf(tokens.cache_write_input_tokens),
  };
}

/** Totals start again when a session is resumed. */
function difference(total: Usage, before: Usage = {}): Usage {
  if ((total.input ?? 0) < (before.input ?? 0)) return total;
  const since = (key: keyof TokenCounts): number | undefined =>
    countOf((total[key] ?? Number.NaN) - (before[key] ?? 0));
  return { input: since("input"), output: since("output"), cacheRead: since("cacheRead") };
}
