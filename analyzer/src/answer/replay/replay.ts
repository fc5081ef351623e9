// All that an experiment needs of a run, as plain data. Making it calls no model.
import {
  type Behavior,
  type ChatReply,
  type ChatRequest,
  type ExperimentFix,
  type ExperimentPlan,
  type ExperimentQuery,
  InputError,
  listed,
  oneLine,
  plural,
  type RecordedResult,
  type ReplayGap,
  type Spend,
  stepName,
} from "@headwater/model";
import type { Analysis } from "../../analysis.ts";
import { unique } from "../../common/collections.ts";
import { listPrice } from "../../link/cost/list-price.ts";
import type { Run } from "../../link/run.ts";
import { type Event, hasRealTime } from "../../read/event.ts";
import { textOf } from "../../read/payloads.ts";
import { findEvent } from "../find-event.ts";
import { actingStep, behaviorOf, behaviorWords, essentialArguments } from "./behavior.ts";
import { NO_CONTENT } from "./conversation.ts";
import { pastedIntoSystem } from "./locate.ts";
import { mistakeInBehavior } from "./matching.ts";
import { withContents } from "./passages.ts";
import { type Rebuilt, rebuild, replyOf, requestsOf } from "./rebuild.ts";
import { type Source, sourceName, sourcesFor } from "./sources.ts";
import { looksFor } from "./statistics.ts";

/** `model` is the one that will be asked. By default, it is the recorded one. */
export type ReplayQuery = ExperimentQuery & { model?: string };

/** One side of a fix trial. */
export interface Version {
  model: string;
  request: ChatRequest;
  results: RecordedResult[];
}

export interface Replay {
  plan: ExperimentPlan;
  samples: number;
  request: ChatRequest;
  now?: string;
  /** The recorded answer ran into the limit on tokens too, so one that does is no mishap. */
  isCutAsRecorded: boolean;
  /** The step behind each message. */
  events: (string | null)[];
  sources: Source[];
  /** By model, in US dollars for a token. */
  prices: [model: string, input: number, output: number][];
  trial?: { change: string; fix: ExperimentFix; recorded: ChatReply[]; steps: number; before: Version; after: Version };
}

/** At temperature 0, each prompt is asked this often, to see that the answer is indeed always the same. */
export const TRIES_AT_ZERO = 3;
/** How many parts of the needed sources are removed, at most, in search of a passage. */
export const MOST_PASSAGE_TESTS = 16;
/** How many recorded model calls a fix trial follows, and how many more it allows. */
const [MOST_STEPS, SPARE_STEPS] = [6, 2];
const CHARACTERS_A_TOKEN = 4;

export function replayOf(analysis: Analysis, query: ReplayQuery): Replay {
  const { linked: run } = analysis;
  const { maxCalls, fix } = query;
  const step = findEvent(run, query.event);
  const rebuilt = rebuild(run, step);
  const { call, events } = rebuilt;
  const mistake = query.behavior && mistakeInBehavior(query.behavior);
  if (mistake) throw new InputError(`The action to look for is wrong. ${mistake}.`);
  if (fix && query.sources) throw new InputError("Try a fix or remove sources, and not both at once.");

  const temperature = query.temperature ?? rebuilt.request.settings?.temperature;
  const samples = temperature === 0 ? Math.max(query.samples, TRIES_AT_ZERO) : query.samples;
  const request = { ...rebuilt.request, settings: { ...rebuilt.request.settings, temperature } };
  const model = query.model ?? call?.model ?? "";
  const isReplayable = call !== undefined && !rebuilt.gaps.some(({ blocking }) => blocking);
  const behavior = query.behavior ?? (isReplayable ? behaviorOf(step, rebuilt.reply, lastRequest(request)) : {});
  const chosen = query.sources && unique(query.sources.map((name) => findEvent(run, name)));
  const { sources, untested } =
    isReplayable && !fix
      ? sourcesFor(run, analysis.findings(), actingStep(step), { ...rebuilt, call }, behavior, chosen)
      : { sources: [], untested: 0 };
  const trial = isReplayable && fix ? trialOf(run, { ...rebuilt, call, request }, model, fix, behavior) : undefined;
  const prices = call ? pricesOf(call, unique([model, fix?.model])) : [];

  const full = temperature === 0 ? TRIES_AT_ZERO : samples;
  const first = looksFor(full)[0];
  // Each source takes about two looks, and the search for a passage about six more.
  const expected = trial ? (full + first) * trial.recorded.length : full + first * (2 * sources.length + 6);
  const most = Math.min(maxCalls, samples * (trial ? 2 * trial.steps : 2 * sources.length + 2 + MOST_PASSAGE_TESTS));
  const spend = (calls: number): Spend =>
    spendOf(isReplayable ? Math.min(calls, most) : 0, rebuilt, prices, unique([model, fix?.model]));
  return {
    plan: {
      event: step.id,
      decidedBy: call?.id ?? null,
      recordedModel: call?.model ?? null,
      model,
      behavior,
      action: behaviorWords(behavior),
      gaps: isReplayable ? gapsOf(rebuilt, model, temperature, sources, untested) : rebuilt.gaps,
      replayable: isReplayable,
      sources: sources.map(({ event, name, reason }) => ({ event, name, reason })),
      expected: spend(expected),
      most: spend(most),
    },
    samples,
    request,
    now: call && timeOf(call),
    isCutAsRecorded: /length|max_?(?:output_)?tokens/i.test(call?.finishReason ?? ""),
    events: events.map((event) => event?.id ?? null),
    sources,
    prices,
    trial,
  };
}

export const lastRequest = ({ messages }: ChatRequest): string =>
  messages
    .findLast(({ role }) => role === "user")
    ?.content?.trim()
    .split("\n")
    .at(-1) ?? "";

export const timeOf = (call: Event): string | undefined =>
  hasRealTime(call) ? new Date(Number(call.start / 1_000_000n)).toISOString() : undefined;

function gapsOf(
  { call, gaps, request }: Rebuilt,
  model: string,
  temperature: number | undefined,
  sources: Source[],
  untested: number,
): ReplayGap[] {
  const recorded = call?.model;
  // A response names the dated version of the model that was asked for.
  const isSame = recorded?.replace(/-(?:\d{4}-\d\d-\d\d|\d{8})$/, "") === model || recorded === model;
  const own = request.settings?.temperature;
  const remaining = sources.filter(({ valuesRemain }) => valuesRemain).map(({ name }) => name);
  const more: [ReplayGap["kind"], string | false][] = [
    [
      "other-model",
      !isSame &&
        model !== "" &&
        `${recorded ? `The run used ${oneLine(recorded, 80)}` : "The trace does not name its model"}, and the result holds for ${oneLine(model, 80)}.`,
    ],
    own === undefined
      ? ["no-settings", temperature !== undefined && `No temperature is recorded, and ${temperature} is used.`]
      : [
          "other-temperature",
          own !== temperature && `The run used temperature ${own}, and the result holds for ${temperature}.`,
        ],
    [
      "temperature-zero",
      temperature === 0 &&
        "At temperature 0, equal answers are one sample, and any change to a prompt may tip it. A higher temperature shows how firm the result is.",
    ],
    [
      "untested-sources",
      untested > 0 &&
        `The prompt has ${plural(untested, "more source")}, which ${untested > 1 ? "are" : "is"} not tried unless named.`,
    ],
    [
      "several-sources",
      sources.length > 1 &&
        temperature !== 0 &&
        `A source that changes nothing is called needed by luck up to 2.5% of the time. With ${sources.length} sources and no correction, that is up to ${2.5 * sources.length}% for the experiment. Repeat it to confirm a narrow result.`,
    ],
    [
      "values-remain",
      remaining.length > 0 &&
        `Values of the action stay in the prompt without ${listed(remaining)}, so removal cannot show that it is not needed.`,
    ],
  ];
  return [
    ...gaps.filter(({ kind }) => kind !== "no-settings" || temperature === undefined),
    ...more.flatMap(([kind, message]) => (message ? { kind, message, blocking: false } : [])),
  ];
}

function trialOf(
  run: Run,
  rebuilt: Rebuilt & { call: Event },
  model: string,
  fix: ExperimentFix,
  action: Behavior,
): Replay["trial"] {
  const { call, request, events } = rebuilt;
  const calls = callsFrom(run, call);
  const later = answeredFrom(run, call);
  const corrected = new Map(fix.results?.map(({ event, output }) => [findEvent(run, event), output]));
  for (const event of corrected.keys())
    if (event.kind === "input" || event.kind === "model" || !(events.includes(event) || later.includes(event)))
      throw new InputError(
        `The model is not shown a result of ${stepName(event)} as a message of its own, so that cannot be corrected.`,
      );
  const pasted = fix.system === undefined ? [] : pastedIntoSystem(run, rebuilt, action);
  const keeping = pasted.length > 0 ? ` (keeping ${plural(pasted.length, "passage")} pasted into the old one)` : "";
  const changes = [
    ...(fix.system === undefined ? [] : [`the new system prompt${keeping}`]),
    ...(fix.model === undefined ? [] : [`the model ${oneLine(fix.model, 80)}`]),
    ...[...corrected.keys()].map((event) => `a correction to ${sourceName(event)}`),
  ];
  if (changes.length === 0) throw new InputError("A fix needs a system prompt, a model or a corrected result.");

  const contents = new Map(
    events.flatMap((event, at) => (event && corrected.has(event) ? [[at, corrected.get(event)] as const] : [])),
  );
  const mended = request.messages.map((message, at) =>
    contents.has(at) ? { ...message, failed: undefined } : message,
  );
  const { messages } = withContents(mended, contents);
  return {
    change: listed(changes),
    fix,
    recorded: calls.map(replyOf),
    steps: calls.length + SPARE_STEPS,
    before: { model, request, results: later.map((event) => recordedResult(event)) },
    after: {
      model: fix.model ?? model,
      request: withSystemPrompt({ ...request, messages }, fix.system, pasted),
      results: later.map((event) => recordedResult(event, corrected.get(event))),
    },
  };
}

/** The calls that have a result, from this model call to the agent's next answer in words. */
export const answeredFrom = (run: Run, call: Event): Event[] =>
  callsFrom(run, call)
    .flatMap(requestsOf)
    .filter(({ status }) => status === "ok" || status === "error");

export const recordedResult = (event: Event, correction?: string): RecordedResult => ({
  call: event.name,
  // What a lookup returns depends on its every word.
  with: (event.effect ? essentialArguments(event.input) : event.input) ?? {},
  output: (correction ?? textOf(event.output ?? event.error)) || NO_CONTENT,
  failed: (correction === undefined && event.status === "error") || undefined,
});

/**
 * In place of the system messages that open the conversation. Later ones are reminders from the framework, and stay.
 * So does what was `pasted` into them, since any prompt would pass without the text that caused the fault.
 */
export function withSystemPrompt<Request extends ChatRequest>(
  request: Request,
  prompt: string | undefined,
  pasted: string[] = [],
): Request {
  if (prompt === undefined) return request;
  const content = [prompt, ...pasted.filter((text) => !prompt.includes(text))].join("\n");
  const rest = request.messages.slice(
    Math.max(
      0,
      request.messages.findIndex(({ role }) => role !== "system"),
    ),
  );
  return { ...request, messages: content.trim() ? [{ role: "system", content }, ...rest] : rest };
}

/** The same agent's model calls, from this one to its next answer in words. */
function callsFrom(run: Run, call: Event): Event[] {
  const calls = run
    .ofKind("model")
    .filter(
      ({ index, thread, actor, reply }) =>
        index >= call.index && thread === call.thread && actor === call.actor && reply,
    )
    .slice(0, MOST_STEPS);
  const answer = calls.findIndex(({ reply }) => reply?.calls.length === 0);
  return answer < 0 ? calls : calls.slice(0, answer + 1);
}

function pricesOf(call: Event, models: string[]): Replay["prices"] {
  // Few enough that no price for long prompts applies.
  const tokens = 1000;
  return models.flatMap((model) => {
    const provider = model === call.model ? call.provider : undefined;
    const [input, output] = [
      { inputTokens: tokens, outputTokens: 0 },
      { inputTokens: 0, outputTokens: tokens },
    ].map((usage) => listPrice({ ...call, model, provider, usage }).usd);
    return input === undefined || output === undefined ? [] : [[model, input / tokens, output / tokens] as const];
  }) as Replay["prices"];
}

export const tokensIn = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_A_TOKEN);

/** Null if the model has no list price. */
export function priceOf(
  prices: Replay["prices"],
  model: string,
  inputTokens: number,
  outputTokens: number,
): number | null {
  const [, input, output] = prices.find(([name]) => name === model) ?? [];
  return input === undefined || output === undefined ? null : input * inputTokens + output * outputTokens;
}

function spendOf(calls: number, { call, request, reply }: Rebuilt, prices: Replay["prices"], models: string[]): Spend {
  const inputTokens = calls * tokensIn(request);
  // Only the recorded count shows what a model spends on reasoning.
  const outputTokens = calls * Math.max(tokensIn(reply), Math.ceil(call?.usage?.outputTokens ?? 0));
  const costs = models.map((model) => priceOf(prices, model, inputTokens, outputTokens));
  return { calls, inputTokens, outputTokens, usd: costs.includes(null) ? null : Math.max(...(costs as number[])) };
}
