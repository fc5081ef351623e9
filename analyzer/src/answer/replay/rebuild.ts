// The request of the model call that made a decision, and how it may differ from the one that was sent.
import {
  ATTR,
  type ChatReply,
  type ChatRequest,
  type ChatTool,
  listed,
  oneLine,
  plural,
  type ReplayGap,
  stepName,
  TOKEN_PREFIX,
  WITHHELD,
} from "@headwater/model";
import { unique } from "../../common/collections.ts";
import { sightOf } from "../../link/authority/sight.ts";
import type { Run } from "../../link/run.ts";
import { isStrong } from "../../read/edge.ts";
import { type Event, isAction } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { type Conversation, conversationOf } from "./conversation.ts";
import { inferredTools, recordedTools, requestFieldsOf, settingsOf, unsentSettings } from "./request-fields.ts";

export interface Rebuilt {
  /** The model call. Without one, the request is empty. */
  call?: Event;
  request: ChatRequest;
  reply: ChatReply;
  /** The step behind each message. */
  events: Conversation["events"];
  gaps: ReplayGap[];
}

const gap = (kind: ReplayGap["kind"], message: string, blocking = false): ReplayGap => ({ kind, message, blocking });

export const blockingWords = (gaps: ReplayGap[]): string =>
  gaps.flatMap(({ blocking, message }) => (blocking ? message : [])).join(" ");

export function rebuild(run: Run, step: Event): Rebuilt {
  const call = deciderOf(run, step);
  if (!call) {
    const message = `The trace shows no model call that decided on ${stepName(step)}. Name a tool call that a model asked for, a model call or an answer.`;
    return {
      request: { messages: [] },
      reply: replyOf(undefined),
      events: [],
      gaps: [gap("no-model-call", message, true)],
    };
  }
  const conversation = conversationOf(run, call);
  const { messages, events } = conversation;
  const fields = requestFieldsOf(call);
  const { tools, inferred } = toolsOf(run, call, recordedTools(call, fields), conversation);
  const settings = settingsOf(fields);
  const rebuilt = { call, request: { settings, messages, tools }, reply: replyOf(call), events };
  const fatal = whatIsLacking(run, call, conversation);
  if (fatal) return { ...rebuilt, gaps: [fatal] };
  const unsent = unsentSettings(fields);
  const gaps = [
    ...promptGaps(run, call, conversation),
    inferred.length > 0 &&
      gap(
        "inferred-tools",
        `The trace has no schema for ${listed(inferred.map((name) => oneLine(name, 60)))}, so ${inferred.length > 1 ? "theirs are" : "one is"} inferred from the recorded calls. Descriptions, and tools that were never called, may be missing.`,
      ),
    settings.temperature === undefined &&
      gap("no-settings", "No temperature is recorded, so the endpoint's default is used."),
    unsent.length > 0 && gap("unsent-settings", `The recorded ${listed(unsent)} is not sent again.`),
  ];
  return { ...rebuilt, gaps: gaps.filter((found) => found !== false) };
}

export function replyOf(call: Event | undefined): ChatReply {
  const { text = "", calls = [] } = call?.reply ?? {};
  return { text, calls: calls.map(({ name, arguments: given }) => ({ name, arguments: given })) };
}

function deciderOf({ events }: Run, step: Event): Event | undefined {
  const isCall = (event: Event | undefined): boolean => event?.kind === "model" && !event.embeds;
  if (step.kind === "model") return isCall(step) ? step : undefined;
  if (step.kind === "input") return undefined;
  if (step.requestedBy) return isCall(step.requestedBy) ? step.requestedBy : undefined;
  const said = textOf(step.output).trim();
  const speaker = step.kind === "output" && said !== "";
  return (
    events.findLast(
      (event) => speaker && event.index < step.index && isCall(event) && event.reply?.text.trim() === said,
    ) ?? step.causes.findLast((edge) => isStrong(edge) && isCall(edge.from))?.from
  );
}

/** A recorded list is taken as whole. It only gains the schemas that it lacks, and the tool that was called. */
function toolsOf(
  run: Run,
  call: Event,
  recorded: ChatTool[],
  { messages }: Conversation,
): { tools: ChatTool[]; inferred: string[] } {
  const isSameAgent = (event: Event): boolean => event.thread === call.thread && event.actor === call.actor;
  const calls = [
    ...messages.flatMap((message) => message.calls ?? []),
    ...run.ofKind("model").flatMap((event) => (isSameAgent(event) && event.reply?.calls) || []),
  ];
  const tools = new Map(recorded.map((tool) => [tool.name, tool]));
  const isWanted = (name: string): boolean =>
    tools.has(name)
      ? !tools.get(name)?.parameters
      : recorded.length === 0 || !!call.reply?.calls.some((made) => made.name === name);
  const inferred = inferredTools(calls).filter(({ name }) => isWanted(name));
  for (const tool of inferred) tools.set(tool.name, { ...tools.get(tool.name), ...tool });
  return { tools: [...tools.values()], inferred: inferred.map(({ name }) => name) };
}

const recordsOf = ({ span, folded = [] }: Event): Event["span"][] => [span, ...folded];
const wasCut = (event: Event): boolean => recordsOf(event).some(({ attributes }) => ATTR.cut in attributes);

function whatIsLacking(run: Run, call: Event, { messages }: Conversation): ReplayGap | undefined {
  const name = stepName(call);
  const sight = sightOf(call, run.erased);
  if (sight === "erased") return gap("erased", `The content of ${name} was erased.`, true);
  if (sight === "hashed") return gap("redacted", `Only hashes of the prompt of ${name} were recorded.`, true);
  // JSON that was cut short is read as one message of plain text.
  if (
    wasCut(call) &&
    messages.some(({ role, content = "" }) => role === "user" && /^[[{].{0,200}"(?:role|messages)"/s.test(content))
  )
    return gap("cut", `The prompt of ${name} was cut at a size limit, and its messages cannot be read.`, true);
  if (messages.every(({ role }) => role === "system"))
    return gap(
      "no-prompt",
      `The trace does not hold the messages that ${name} was sent. Turn on content capture in the instrumentation, and record the run again.`,
      true,
    );
  const { text, calls } = replyOf(call);
  if (text.trim() === "" && calls.length === 0)
    return gap("no-reply", `The trace does not hold what ${name} answered, so there is no action to look for.`, true);
  return undefined;
}

const MASK = new RegExp(`(?:${Object.values(TOKEN_PREFIX).join("|")})\\w{8}|[_<[]REDACTED[_>\\]]|\\${WITHHELD}`);
const MEDIA =
  /"(?:type|modality|message_content\.type)\\*": ?\\*"(?:input_)?(?:image|audio|video|blob)|"inline_?[dD]ata\\*": ?\{|\.image\.url"/;

function promptGaps(
  run: Run,
  call: Event,
  { messages, events, isRebuilt, unanswered }: Conversation,
): (ReplayGap | false)[] {
  // A recorded prompt stands by itself, whatever became of the steps that it quotes.
  const parts = unique([call, ...(isRebuilt ? events : [])]);
  const cut = parts.filter((event) => wasCut(event) || event.span.dropped > 0);
  const sent = JSON.stringify(messages);
  const hasMedia = MEDIA.test(JSON.stringify(call.span.attributes)) || /\[(?:image|audio|video)\]/.test(sent);
  return [
    isRebuilt &&
      gap(
        "rebuilt-prompt",
        "The prompt is put together from the earlier messages. Whatever the framework added or left out is not known.",
      ),
    isRebuilt &&
      run.erased !== undefined &&
      gap("erased", "Part of the run was erased, so the prompt may lack messages."),
    cut.length > 0 &&
      gap("cut", `Part of ${listed(cut.map(stepName))} was cut at a size limit, so the prompt may not be whole.`),
    MASK.test(sent) &&
      gap("redacted", "Some values in the prompt were redacted, and the model is sent their placeholders."),
    hasMedia && gap("media", "The prompt held images, audio or video, which are not sent again."),
    messages[0].role !== "system" && gap("no-instructions", "No system prompt is recorded, so none is sent."),
    unanswered > 0 &&
      gap(
        "missing-result",
        `No result is recorded for ${plural(unanswered, "earlier call")}, and the model is told so.`,
      ),
  ];
}

/** The tool calls that a model call asked for. */
export const requestsOf = (call: Event): Event[] =>
  unique(call.consequences.map(({ to }) => (to.requestedBy === call && isAction(to) ? to : undefined)));
