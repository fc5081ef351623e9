import { COMPACTION, contentText, isObject, type JsonObject, readUsage } from "@headwater/model";
import { countOf, fieldsOf, label, objectsOf, timeOf } from "../../transcript/loose-fields.ts";
import { failedCall, type Place, totalOf, wordsOf } from "../../transcript/steps.ts";
import type { Call, Input, Reply, Step, Transcript, Usage } from "../../transcript/transcript.ts";
import { voicesOf } from "../../transcript/user-turn.ts";
import { toCall } from "../../transcript/written-calls.ts";
import { mapItems, transcriptFormat } from "../transcript-format.ts";

const HARNESS_TAG = /^(?:system[-_]\w+|reminder|current_datetime|skill-context)$/;
const EXIT_CODE = / with exit code (\d+)>\s*$/;

export const copilotCli = transcriptFormat({
  name: "copilot-cli",
  description: "Copilot CLI session events",
  whole: false,
  marks: ({ type, data, timestamp }) =>
    (type === "session.start" || type === "assistant.message") && isObject(data) && timestamp !== undefined,

  read(documents) {
    const sessions: Session[] = [];
    mapItems(documents, (event, index) => {
      if (event.type === "session.start" || sessions.length === 0) sessions.push(new Session(event));
      sessions.at(-1)?.read(event, index);
    });
    return sessions.map(({ transcript }) => transcript);
  },
});

class Session {
  readonly transcript: Transcript;
  private readonly main: Step[] = [];
  /** By the id of the call that started each. */
  private readonly agents = new Map<string, Step[]>();
  private readonly callOfAgent = new Map<string | undefined, string | undefined>();
  private readonly calls = new Map<string | undefined, Call>();
  private readonly replies = new Map<string, Reply>();
  /** Only a program that listens to a session is told each call's tokens. They may come before its message. */
  private readonly usages = new Map<string | undefined, Usage>();
  private counted = { replies: 0, totals: {} as Usage };
  private model?: string;

  constructor({ data, id, timestamp }: JsonObject) {
    const { sessionId, context, selectedModel } = fieldsOf(data);
    this.model = label(selectedModel);
    this.transcript = {
      content: sessionId ?? ["copilot-cli", id ?? null, timestamp ?? null],
      grows: true,
      actor: "Copilot CLI",
      directory: label(fieldsOf(context).cwd),
      steps: this.main,
      agents: this.agents,
    };
  }

  read(event: JsonObject, message: number): void {
    const data = fieldsOf(event.data);
    const place = { message, id: label(event.id) ?? `${message}`, time: timeOf(event.timestamp) };
    const agent = label(event.agentId);
    const caller = label(data.parentToolCallId) ?? (agent && (this.callOfAgent.get(agent) ?? agent));
    if (event.type === "subagent.started") this.startAgent(agent, data);
    else if (event.type === "session.model_change" && !caller) this.model = label(data.newModel);
    else if (event.type === "session.shutdown" && !caller) this.readTotals(data, message);
    else if (event.type === "assistant.usage") this.readUsage(data, message);
    else {
      for (const step of this.stepsOf(label(event.type), data, place, caller ? "agent" : "person")) {
        if (caller && !this.agents.has(caller)) this.agents.set(caller, []);
        (this.agents.get(caller ?? "") ?? this.main).push(step);
      }
    }
  }

  private stepsOf(type: string | undefined, data: JsonObject, place: Place, speaker: Input["role"]): Step[] {
    const text = contentText(data.content);
    switch (type) {
      case "user.message": {
        const source = label(data.source) ?? "user";
        const isTyped = source === "user" && data.isAutopilotContinuation !== true;
        const voices = voicesOf(
          [text],
          HARNESS_TAG,
          isTyped ? speaker : source.startsWith("agent") ? "agent" : "system",
        );
        return voices.map((voice) => ({ kind: "input", ...place, id: `${place.id} ${voice.role}`, ...voice }));
      }
      case "system.message":
      case "system.notification":
        return [{ kind: "input", ...place, role: "system", text }];
      case "assistant.message":
        return this.readReply(data, place);
      case "tool.execution_complete":
        return [readResult(data, place)];
      case "session.compaction_complete":
        return data.success === false ? [] : this.readCompaction(data, place);
      case "session.error":
        return [failedCall(contentText(data.message), place, this.model)];
      default:
        return [];
    }
  }

  /** One call of the model may be written as several messages. */
  private readReply(data: JsonObject, place: Place): Step[] {
    const key = label(data.apiCallId) ?? `${place.id}`;
    const known = this.replies.get(key);
    const reply: Reply = known ?? { kind: "reply", ...place, model: label(data.model) ?? this.model, parts: [] };
    const calls = objectsOf(data.toolRequests).map((call) =>
      toCall(label(call.name) ?? "tool", call.arguments, label(call.toolCallId)),
    );
    for (const call of calls) this.calls.set(call.id, call);
    reply.parts = [...reply.parts, ...wordsOf(contentText(data.reasoningText), contentText(data.content)), ...calls];
    reply.responseId = label(data.apiCallId ?? data.messageId);
    reply.usage = this.usages.get(key) ?? { output: countOf(data.outputTokens) ?? reply.usage?.output };
    reply.lastMessage = place.message;
    this.replies.set(key, reply);
    this.transcript.totals = undefined;
    return known ? [] : [reply];
  }

  private readCompaction({ summaryContent, compactionTokensUsed: used }: JsonObject, place: Place): Step[] {
    const summary: Step = {
      kind: "input",
      ...place,
      role: "agent",
      name: COMPACTION,
      text: contentText(summaryContent),
    };
    if (!isObject(used)) return [summary];
    const model = label(used.model) ?? this.model;
    return [{ kind: "reply", ...place, id: `${place.id} call`, model, usage: tokensIn(used), parts: [] }, summary];
  }

  private readUsage(data: JsonObject, message: number): void {
    const reply = this.replies.get(label(data.apiCallId) ?? "");
    if (reply) Object.assign(reply, { usage: tokensIn(data), lastMessage: message });
    this.usages.set(label(data.apiCallId), tokensIn(data));
  }

  /** Some versions count from the session's start, and others from when it was last resumed. */
  private readTotals({ modelMetrics }: JsonObject, message: number): void {
    const models = Object.values(fieldsOf(modelMetrics)).map(fieldsOf);
    const requests = models.reduce((sum, { requests }) => sum + (countOf(fieldsOf(requests).count) ?? 0), 0);
    const earlier = requests < this.replies.size - this.counted.replies / 2 ? this.counted.totals : {};
    const totals = totalOf([earlier, ...models.map(({ usage }) => tokensIn(fieldsOf(usage)))]);
    this.counted = { replies: this.replies.size, totals };
    Object.assign(this.transcript, { totals, lastMessage: message });
  }

  private startAgent(agent: string | undefined, { toolCallId, agentDisplayName }: JsonObject): void {
    const id = label(toolCallId);
    const call = this.calls.get(id);
    this.callOfAgent.set(agent, id);
    if (call && id !== undefined) call.agents = [{ id, name: label(agentDisplayName) }];
  }
}

/** A shell command counts as a success, whatever its exit code. */
function readResult({ toolCallId, success, result, error, shellExecution }: JsonObject, place: Place): Step {
  const text = contentText(fieldsOf(error).message ?? error ?? fieldsOf(result).content ?? result);
  const code = Number(fieldsOf(shellExecution).exitCode ?? EXIT_CODE.exec(text.slice(-100))?.[1] ?? 0);
  return { kind: "result", ...place, callId: label(toolCallId), text, isError: success === false || code !== 0 };
}

/** Copilot's `cost` is in premium requests, not dollars. */
function tokensIn(counts: JsonObject): Usage {
  return { ...readUsage(counts), costUsd: undefined };
}
