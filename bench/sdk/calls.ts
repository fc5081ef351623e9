// The same three calls, recorded by the SDK and by hand.
import { randomUUID } from "node:crypto";
import type { Headwater } from "@headwater/sdk";
import type { Attributes, Tracer } from "@opentelemetry/api";

export type Call = (n: number) => Promise<unknown>;

const order = (n: number) => ({ orderId: `ORD-${58_000 + n}`, amount: 120.5 + n, currency: "EUR" });
const answer = async ({ orderId }: { orderId: string }) => ({
  orderId,
  status: "shipped",
  customer: { name: "Test Customer", email: "customer@example.com" },
  items: [1, 2, 3].map((line) => ({ sku: `SKU-${1000 + line}`, quantity: line, price: 19.95 * line })),
});
const history = Array.from({ length: 8 }, (_, turn) => ({
  role: turn % 2 === 0 ? "user" : "assistant",
  content: `Turn ${turn}. ${"The parcel left the warehouse on Monday and has not arrived yet. ".repeat(3)}`,
}));
const complete = async (_messages: typeof history) => ({
  role: "assistant",
  content: "I have asked the carrier where the parcel is.",
  usage: { input_tokens: 420, output_tokens: 12 },
});

export function sdkCalls(hw: Headwater): Record<string, Call> {
  const find = hw.tool("find_order", answer);
  const chat = hw.model("scripted", complete, { provider: "bench" });
  const refund = hw.tool("refund", answer, { effect: "irreversible", idempotencyKey: ({ orderId }) => orderId });
  const effect: Call = (n) => refund(order(n));
  return { tool: (n) => find(order(n)), model: () => chat(history), effect, "effect, unannounced": effect };
}

/** The SDK sends two spans for an effect. `effect` compares them with the same two, and `effect, unannounced` with one. */
export function plainCalls(tracer: Tracer): Record<string, Call> {
  const [runId, stream] = [randomUUID(), randomUUID()];
  const tool = (name: string, n: number, isEffect: boolean, announced = false): Promise<unknown> => {
    const args = order(n);
    const attributes: Attributes = {
      "headwater.kind": "tool",
      "headwater.name": name,
      "headwater.run.id": runId,
      "headwater.stream": stream,
      "headwater.sequence": n,
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.call.arguments": JSON.stringify(args),
    };
    if (isEffect) {
      attributes["headwater.effect.reversibility"] = "irreversible";
      attributes["headwater.effect.idempotency_key"] = args.orderId;
    }
    return tracer.startActiveSpan(`execute_tool ${name}`, { attributes }, async (span) => {
      if (announced)
        tracer
          .startSpan(`execute_tool ${name}`, { attributes })
          .setAttribute("headwater.announces", span.spanContext().spanId)
          .end();
      const result = await answer(args);
      span.setAttribute("gen_ai.tool.call.result", JSON.stringify(result)).end();
      return result;
    });
  };
  const toMessage = ({ role, content }: (typeof history)[number]) => ({ role, parts: [{ type: "text", content }] });
  const model = (n: number): Promise<unknown> => {
    const attributes = {
      "headwater.kind": "model",
      "headwater.name": "scripted",
      "headwater.run.id": runId,
      "headwater.stream": stream,
      "headwater.sequence": n,
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": "scripted",
      "gen_ai.provider.name": "bench",
      "gen_ai.input.messages": JSON.stringify(history.map(toMessage)),
    };
    return tracer.startActiveSpan("chat scripted", { attributes }, async (span) => {
      const reply = await complete(history);
      span.setAttributes({
        "gen_ai.output.messages": JSON.stringify([{ ...toMessage(reply), finish_reason: "stop" }]),
        "gen_ai.usage.input_tokens": reply.usage.input_tokens,
        "gen_ai.usage.output_tokens": reply.usage.output_tokens,
      });
      span.end();
      return reply;
    });
  };
  return {
    tool: (n) => tool("find_order", n, false),
    model,
    effect: (n) => tool("refund", n, true, true),
    "effect, unannounced": (n) => tool("refund", n, true),
  };
}
