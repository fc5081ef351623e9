import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { BasicTracerProvider, type ReadableSpan, type Span } from "@opentelemetry/sdk-trace-base";
import { randomInt, randomLcg, range } from "d3";

/** What an OpenTelemetry SDK sends at once. */
const BATCH = 512;
/** At 5,000 spans/s, a run then takes as long to arrive as its spans say that it took. */
const RUNS_AT_ONCE = 2500;
const LOOPS = 12;
const RUN_SPANS = 2 * LOOPS + 1;
const MEAN_STEP_MS = 500;
/** One run in so many sends its whole history with each model call. */
const RESENDING = 4;
/** One run in so many fails. */
const FAILING = 10;

const random = randomLcg(1);
const upTo = (limit: number): number => randomInt.source(random)(limit)();
export const WORDS = Array.from({ length: 5000 }, (_, rank) =>
  Array.from({ length: 2 + upTo(3) + Math.floor(Math.log(rank + 1) / 2) }, () =>
    String.fromCharCode(97 + upTo(26)),
  ).join(""),
);

/** Made-up words with the frequencies of real ones, so that it does not compress unduly well. */
export function prose(length: number): string {
  let text = "";
  while (text.length < length) text += `${WORDS[Math.floor(WORDS.length ** random()) - 1]} `;
  return text;
}

const tracer = new BasicTracerProvider().getTracer("bench");

/** A support agent's run that ends about now: a model call and a tool call in each loop. */
function* run(number: number, loops = LOOPS): Generator<ReadableSpan> {
  let clock = Date.now() - 2 * loops * MEAN_STEP_MS;
  const root = tracer.startSpan("invoke_agent clerk", {
    startTime: new Date(clock),
    attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "clerk" },
  });
  const step = (name: string, attributes: Record<string, string | number>): Span => {
    const span = tracer.startSpan(
      name,
      { attributes, startTime: new Date(++clock) },
      trace.setSpan(ROOT_CONTEXT, root),
    );
    clock += upTo(2 * MEAN_STEP_MS);
    span.end([Math.floor(clock / 1000), 1e6 * (clock % 1000) + upTo(1e6)]);
    return span as Span;
  };
  const history: object[] = [{ role: "user", parts: [{ type: "text", content: prose(200) }] }];
  let order = `ORD-${upTo(1e8)}`;
  for (let loop = 0; loop < loops; loop++) {
    const name = loop === loops - 1 ? "refund_order" : "get_order";
    const call = { type: "tool_call", id: `call_${upTo(1e12)}`, name, arguments: { order_id: order } };
    const reply = { role: "assistant", parts: [{ type: "text", content: prose(550) }, call] };
    yield step("chat gpt-4o", {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": "gpt-4o",
      "gen_ai.usage.input_tokens": 900 + upTo(4000),
      "gen_ai.usage.output_tokens": 100 + upTo(100),
      ...((loop === 0 || number % RESENDING === 0) && { "gen_ai.input.messages": JSON.stringify(history) }),
      "gen_ai.output.messages": JSON.stringify([reply]),
    });
    const result = { id: order, total: upTo(90_000) / 100, note: prose(600), next: `ORD-${upTo(1e8)}` };
    yield step(`execute_tool ${name}`, {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.call.id": call.id,
      "gen_ai.tool.call.arguments": JSON.stringify(call.arguments),
      "gen_ai.tool.call.result": JSON.stringify(result),
    });
    history.push(reply, { role: "tool", parts: [{ type: "tool_call_response", id: call.id, response: result }] });
    order = result.next;
  }
  if (number % FAILING === FAILING - 1) root.setStatus({ code: SpanStatusCode.ERROR, message: `${order} is locked` });
  root.end(new Date(clock + 1));
  yield root as Span;
}

export interface Traffic {
  /** OTLP requests, in protobuf. */
  requests: Uint8Array[];
  runs: number;
  spans: number;
  bytes: number;
}

function trafficOf(runs: number, batches: Iterable<ReadableSpan[]>): Traffic {
  const made: Traffic = { requests: [], runs, spans: 0, bytes: 0 };
  for (const batch of batches) {
    const request = ProtobufTraceSerializer.serializeRequest(batch) as Uint8Array;
    made.requests.push(request);
    made.spans += batch.length;
    made.bytes += request.length;
  }
  return made;
}

function* inBatches(spans: Iterable<ReadableSpan>, size: number): Generator<ReadableSpan[]> {
  const waiting: ReadableSpan[] = [];
  for (const span of spans) if (waiting.push(span) === size) yield waiting.splice(0);
  if (waiting.length > 0) yield waiting;
}

/** In each round some runs begin, and every run that is under way ends one span. */
function* sideBySide(runs: Generator<ReadableSpan>[], beginning: number): Generator<ReadableSpan> {
  for (let going = runs.splice(0, beginning); going.length > 0; going.push(...runs.splice(0, beginning))) {
    const steps = going.map((one) => one.next());
    going = going.filter((_, at) => !steps[at].done);
    for (const { done, value } of steps) if (!done) yield value;
  }
}

/** So many runs overlap that a request seldom has two spans of one. `vary` may change a span before it is sent. */
export function traffic(leastSpans: number, vary?: (span: ReadableSpan) => void, batch = BATCH): Traffic {
  const runs = Math.ceil(leastSpans / RUN_SPANS);
  function* spans(): Generator<ReadableSpan> {
    const all = range(runs).map((number) => run(number));
    for (const span of sideBySide(all, RUNS_AT_ONCE / RUN_SPANS)) {
      vary?.(span);
      yield span;
    }
  }
  return trafficOf(runs, inBatches(spans(), batch));
}

/** One failed run, of one span more than is asked for, that resends no history. Its `late` last spans come one by one. */
export function longRun(steps: number, late = 0): Traffic {
  const spans = [...run(FAILING - 1, steps / 2)];
  const early = spans.length - late;
  return trafficOf(1, [...inBatches(spans.slice(0, early), BATCH), ...inBatches(spans.slice(early), 1)]);
}

/** Runs that overlap. Each request holds the next span of `atOnce` of them, and the same spans come again as whole runs. */
export function trickle(runs: number, atOnce: number): Record<"byTheSpan" | "whole", Traffic> {
  const spans = range(runs).map((number) => [...run(number)]);
  const groups = range(0, runs, atOnce).map((from) => spans.slice(from, from + atOnce));
  const bySpan = range(RUN_SPANS).flatMap((step) => groups.map((group) => group.map((one) => one[step])));
  return { byTheSpan: trafficOf(runs, bySpan), whole: trafficOf(runs, spans) };
}
