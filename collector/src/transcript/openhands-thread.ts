import {
  COMPACTION,
  canonicalJson,
  contentText,
  type Json,
  type JsonObject,
  openResponse,
  responseUsage,
} from "@headwater/model";
import { countOf, fieldsOf, label, objectsOf, timeOf } from "./loose-fields.ts";
import { announcement, failedCall, type Place, wordsOf } from "./steps.ts";
import type { Call, Input, Part, Reply, Step } from "./transcript.ts";
import { toCall } from "./written-calls.ts";

/** What an evaluation answers in place of a person. */
const STAND_IN = /^Please continue (?:working on the task )?on whatever approach/;
const BOOKKEEPING = /^(?:null|recall|change_agent_state|condensation_request)$/;

/** The steps in OpenHands' events: the SDK's, which have a `kind`, and the actions and observations before it. */
export class OpenHandsThread {
  readonly steps: Step[] = [];
  failed = false;
  directory?: string;
  private readonly replies = new Map<Json, Reply>();
  /** By the id of the action's event. */
  private readonly calls = new Map<Json | undefined, Call>();
  private readonly finishes = new Set<string | undefined>();

  /** `metered` has each call's model and tokens, by its response's id. */
  constructor(private readonly metered: Map<Json, Pick<Reply, "model" | "usage">>) {}

  read(event: JsonObject, message: number): void {
    const place = { message, id: `${message}`, time: timeOf(event.timestamp) };
    if ("kind" in event) this.readSdkEvent(event, place);
    else if ("action" in event) this.readAction(event, fieldsOf(event.args), place);
    else this.readObservation(event, fieldsOf(event.extras), place);
  }

  private readSdkEvent(event: JsonObject, place: Place): void {
    const { kind, source, llm_response_id: response } = event;
    const callId = label(event.tool_call_id);
    if (kind === "SystemPromptEvent")
      this.say("system", contentText([event.system_prompt, event.dynamic_context ?? []].flat()), place);
    else if (kind === "MessageEvent") {
      const { content, reasoning_content } = fieldsOf(event.llm_message);
      if (source === "agent") this.add(response, wordsOf(contentText(reasoning_content), textOf(content)), place);
      else this.say(source !== "user" ? "system" : event.sender ? "agent" : "person", textOf(content), place);
      this.say("system", textOf(event.extended_content), { ...place, id: `${place.id} added` });
    } else if (kind === "ActionEvent") {
      const made = fieldsOf(fieldsOf(event.tool_call).function ?? event.tool_call);
      const call = toCall(label(event.tool_name) ?? "tool", made.arguments ?? event.action, callId);
      this.add(response, [...wordsOf(contentText(event.reasoning_content), textOf(event.thought)), call], place);
      if (call.name === "finish") this.finish(call, fieldsOf(event.action).message, place);
    } else if (kind === "ObservationEvent") {
      const seen = fieldsOf(event.observation);
      this.answer(
        callId,
        textOf(seen.content ?? seen.output ?? seen),
        seen.is_error === true || !!seen.error || this.hasBadExit(seen),
        place,
      );
    } else if (kind === "AgentErrorEvent" || kind === "UserRejectObservation") {
      this.answer(callId, contentText(event.error ?? event.rejection_reason), true, place);
    } else if (kind === "Condensation") {
      if (this.metered.has(response)) this.add(response, [], { ...place, id: `${place.id} call` });
      this.say("agent", contentText(event.summary), place, COMPACTION);
    } else if (kind === "ConversationErrorEvent")
      this.stop(`${contentText(event.code)}: ${contentText(event.detail)}`, place);
  }

  private readAction(event: JsonObject, { thought, ...args }: JsonObject, place: Place): void {
    const action = contentText(event.action);
    if (BOOKKEEPING.test(action)) return;
    const text = contentText(args.content);
    if (action === "system") this.say("system", text, place);
    else if (action === "condensation") this.say("agent", contentText(args.summary), place, COMPACTION);
    else if (event.source !== "agent") {
      if (action === "message") this.say(event.source === "user" ? "person" : "system", text, place);
      else this.say("system", canonicalJson({ action, args }), place);
    } else if (action === "message") this.add(undefined, wordsOf("", text), place);
    else {
      const { function_name: name, tool_call_id: id, model_response } = fieldsOf(event.tool_call_metadata);
      const response = fieldsOf(model_response);
      const made = objectsOf(fieldsOf(openResponse(response)).tool_calls).find((call) => call.id === id);
      const call = toCall(
        label(name) ?? action,
        fieldsOf(made?.function).arguments ?? args,
        label(id) ?? `${place.id}`,
      );
      this.calls.set(event.id, call);
      const reply = this.add(response.id, [...wordsOf("", contentText(thought)), call], place);
      reply.model ??= label(response.model);
      reply.usage ??= responseUsage(response);
      if (action === "finish") this.finish(call, args.final_thought, place);
    }
  }

  private readObservation({ observation, cause, content }: JsonObject, extras: JsonObject, place: Place): void {
    const call = this.calls.get(cause);
    const isError = observation === "error" || observation === "user_rejected" || this.hasBadExit(extras);
    if (observation === "agent_state_changed") {
      if (extras.agent_state === "error")
        this.stop(contentText(extras.reason) || "The agent stopped with an error.", place);
    } else if (observation === "recall") this.say("system", canonicalJson(extras), place);
    else if (call) this.answer(call.id, contentText(content), isError, place);
    else if (observation !== "null") this.say("system", contentText(content), place);
  }

  /** A command that is still running has the code -1. */
  private hasBadExit({ exit_code, metadata }: JsonObject): boolean {
    this.directory ??= label(fieldsOf(metadata).working_dir);
    return (countOf(exit_code ?? fieldsOf(metadata).exit_code) ?? 0) > 0;
  }

  /** Each call of one response is an event of its own. */
  private add(response: Json | undefined, parts: Part[], place: Place): Reply {
    const key = label(response) ?? place.message;
    const known = this.replies.get(key);
    const metered = this.metered.get(key);
    const reply = known ?? {
      kind: "reply",
      ...place,
      ...metered,
      additions: metered ? 1 : 0,
      responseId: label(response),
      parts: [],
    };
    if (!known) this.steps.push(reply);
    this.replies.set(key, reply);
    for (const part of parts) reply.parts.push(part.type === "tool_call" ? { ...part, time: place.time } : part);
    reply.lastMessage = place.message;
    this.failed = false;
    return reply;
  }

  private answer(callId: string | undefined, text: string, isError: boolean, place: Place): void {
    if (!this.finishes.delete(callId)) this.steps.push({ kind: "result", ...place, callId, text, isError });
  }

  /** The call hands its words to the person. Only some versions answer it. */
  private finish({ id }: Call, words: Json | undefined, place: Place): void {
    this.answer(id, "", false, place);
    this.finishes.add(id);
    this.steps.push(...announcement(contentText(words), place));
  }

  private stop(reason: string, place: Place): void {
    this.failed = true;
    this.steps.push({ ...failedCall(reason, place), scripted: true });
  }

  private say(role: Input["role"], text: string, place: Place, name?: string): void {
    if (text !== "")
      this.steps.push({ kind: "input", ...place, role: STAND_IN.test(text) ? "system" : role, name, text });
  }
}

/** The SDK writes no text as an empty list. */
function textOf(content: Json | undefined): string {
  return Array.isArray(content) && content.length === 0 ? "" : contentText(content);
}
