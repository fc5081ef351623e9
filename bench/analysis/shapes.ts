import { ATTR, GEN_AI, type Json, type JsonObject, type TraceRecord } from "@headwater/model";
import { Recording } from "../edges/recording.ts";

const LOOPS_A_ROUND = 12;
const VOCABULARY = `the a of to and in is was for with on at by from order parcel customer warehouse carrier address
  payment invoice refund item stock delivery label route depot shipped packed checked delayed signed returned weighed
  asked confirmed waiting early late fragile heavy small blue next before after because again still today`.split(/\s+/);

/** Sentences that differ from seed to seed. */
function prose(seed: number, length: number): string {
  let state = seed + 1;
  let text = "Noted";
  while (text.length < length) {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    text += `${state >>> 28 === 0 ? "," : ""} ${VOCABULARY[(state >>> 8) % VOCABULARY.length]}`;
  }
  return `${text}.`;
}

const orderId = (number: number): string => `ORD-${100_000 + number}`;
const message = (role: string, ...parts: Json[]): JsonObject => ({ role, parts });
const words = (content: string): JsonObject => ({ type: "text", content });

function order(number: number, next: number): JsonObject {
  return {
    id: orderId(number),
    status: "packed",
    total: 20 + ((number * 37) % 90_000) / 100,
    placed: `2025-0${1 + (number % 9)}-1${number % 10}`,
    customer: { id: `cus_${7000 + (number % 2000)}`, email: `buyer${number % 2000}@example.com` },
    note: prose(number, 200),
    next: orderId(next),
  };
}

/** Writes the spans of an agent that works through orders, and fails at the end. */
class Clerk {
  private readonly recording = new Recording({ callIds: true, toolSpans: true, tracePerRound: false });
  private readonly open = [this.recording.open(undefined, { [ATTR.kind]: "run" })];

  get spans(): number {
    return this.recording.records.length;
  }

  add(attributes: JsonObject): TraceRecord {
    const span = this.recording.open(this.open.at(-1), attributes);
    this.recording.close(span);
    return span;
  }

  /** What follows is the work of a sub-agent. */
  descend(): void {
    this.open.push(this.recording.open(this.open.at(-1), { [GEN_AI.operation]: "invoke_agent" }));
  }

  /** One pass of the loop: the model asks for a call, and the tool answers. Gives the two messages. */
  handle(loop: number, subject: number, result: Json, history?: Json[]): JsonObject[] {
    const id = `call_${loop}`;
    const name = loop % 20 === 19 ? "update_order" : "get_order";
    const input = { order_id: orderId(subject), ...(name === "update_order" && { note: prose(loop, 60) }) };
    const call = { type: "tool_call", id, name, arguments: input };
    const reply = message("assistant", words(`Now for ${orderId(subject)}. ${prose(-loop - 2, 220)}`), call);
    this.add({
      [GEN_AI.operation]: "chat",
      [GEN_AI.requestModel]: "gpt-4o",
      "gen_ai.usage.input_tokens": 900 + (loop % 700),
      "gen_ai.usage.output_tokens": 80,
      ...(history && { [GEN_AI.inputMessages]: JSON.stringify(history) }),
      [GEN_AI.outputMessages]: JSON.stringify([reply]),
    });
    this.call(id, name, input, result);
    return [reply, message("tool", { type: "tool_call_response", id, response: result })];
  }

  /** Through JSON, since records that were parsed lie differently in memory from those that were built. */
  finish(subject: number): TraceRecord[] {
    const failed = { code: "error", message: "The order is locked" } as const;
    this.call("call_last", "refund_order", { order_id: orderId(subject) }, null).status = failed;
    for (const span of this.open.toReversed()) this.recording.close(span);
    this.open[0].status = failed;
    const { records } = this.recording;
    for (const [at, record] of records.entries()) records[at] = JSON.parse(JSON.stringify(record));
    return records;
  }

  private call(id: string, name: string, input: Json, result: Json): TraceRecord {
    return this.add({
      [GEN_AI.operation]: "execute_tool",
      [GEN_AI.toolName]: name,
      [GEN_AI.toolCallId]: id,
      [GEN_AI.toolArguments]: JSON.stringify(input),
      [GEN_AI.toolResult]: JSON.stringify(result),
    });
  }
}

/** Rounds of work. `pass` plays one loop, and gives the order that the run would fail on if it ended there. */
function rounds(events: number, pass: (clerk: Clerk, loop: number) => number): TraceRecord[] {
  const clerk = new Clerk();
  let subject = 0;
  for (let loop = 0; clerk.spans < events - 1; loop++) {
    if (loop % LOOPS_A_ROUND === 0) clerk.add({ [ATTR.kind]: "input", [ATTR.input]: prose(loop, 120) });
    subject = pass(clerk, loop);
  }
  return clerk.finish(subject);
}

/** Each call uses the result of the one before, so the failure's causes reach back to the start. */
export function chain(events: number): TraceRecord[] {
  return rounds(events, (clerk, loop) => {
    clerk.handle(loop, loop, order(loop, loop + 1));
    return loop + 1;
  });
}

/** Runs of about so many events, each of about 1 KB unless it resends a history. */
export const SHAPES: Record<string, (events: number) => TraceRecord[]> = {
  chain,
  "fan-out": (events) =>
    rounds(events, (clerk, loop) => {
      const listed = loop === 0 && Array.from({ length: events / 2 }, (_, number) => orderId(number));
      clerk.handle(loop, loop, listed || order(loop, loop));
      return loop;
    }),
  "deep nesting": (events) =>
    rounds(events, (clerk, loop) => {
      clerk.descend();
      clerk.handle(loop, loop, order(loop, loop + 1));
      return loop + 1;
    }),
  "one value in every step": (events) =>
    rounds(events, (clerk, loop) => {
      clerk.handle(loop, 0, { ...order(0, 0), note: prose(loop, 200) });
      return 0;
    }),
  // Its bytes grow with the square of its events, so it is given as many bytes as the others and fewer events.
  "resent history": (events) => {
    const clerk = new Clerk();
    const history: Json[] = [];
    const loops = Math.ceil(Math.sqrt(2 * events));
    for (let loop = 0; loop < loops; loop++) {
      if (loop % LOOPS_A_ROUND === 0) history.push(message("user", words(prose(loop, 120))));
      history.push(...clerk.handle(loop, loop, order(loop, loop + 1), history));
    }
    return clerk.finish(loops);
  },
};
