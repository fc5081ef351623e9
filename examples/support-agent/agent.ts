import type { Headwater } from "@headwater/sdk";
import type { Message, Model } from "./scripted-model.ts";
import type { Refund, Shop } from "./shop.ts";

const INSTRUCTIONS =
  "You are the support agent of a homeware shop. For a damaged item, find the order, open a return, " +
  "confirm delivery, send a return label, and refund what the customer paid for it.";
const MAX_TURNS = 12;
const MAX_TRIES = 3;

export interface Ticket {
  name: string;
  request: string;
}

/** Answers one ticket as one run. */
export function handleTicket(
  hw: Headwater,
  shop: Shop,
  model: Model,
  ticket: Ticket,
): Promise<{ url: string; ok: boolean }> {
  return hw.run(ticket.name, async (run) => {
    const earlierRefunds = shop.refunds.length;
    await run.round(ticket.request, () => converse(hw, shop, model, ticket.request));

    const ok = shop.refunds
      .slice(earlierRefunds)
      .every(
        (refund) =>
          run.validate({ name: "reconcile_refund", verifies: [refund], input: refund }, () => reconcile(shop, refund))
            .ok,
      );
    if (!ok) run.setStatus("failed");
    return { url: run.url, ok };
  });
}

/** The agent loop: ask the model, run the tools that it calls, and go on until it answers in words. */
async function converse(hw: Headwater, shop: Shop, model: Model, request: string): Promise<string> {
  const chat = hw.model("scripted-support-model", model, { provider: "scripted" });
  const tools = toolsOf(hw, shop);
  const messages: Message[] = [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: request },
  ];

  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const reply = await hw.loop({ name: "agent", class: "bounded", budget: { turns: MAX_TURNS } }, async () => {
      const { message } = await chat(messages);
      messages.push(message);
      for (const { id, function: call } of message.tool_calls ?? []) {
        const result = await hw.with({ callId: id }, () => tools[call.name](JSON.parse(call.arguments) as never));
        messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
      }
      return message.tool_calls ? undefined : message.content;
    });
    if (reply !== undefined) return reply;
  }
  throw new Error(`No answer after ${MAX_TURNS} turns`);
}

function toolsOf(hw: Headwater, shop: Shop): Record<string, (args: never) => unknown> {
  const trackParcel = hw.tool("track_parcel", shop.trackParcel.bind(shop));
  return {
    find_customer: hw.tool("find_customer", shop.findCustomer.bind(shop)),
    list_orders: hw.tool("list_orders", shop.listOrders.bind(shop)),
    open_return: hw.tool("open_return", shop.openReturn.bind(shop), { effect: "reversible" }),
    track_parcel: (args) => retry(hw, "reach the carrier", () => trackParcel(args)),
    create_return_label: hw.tool("create_return_label", shop.createReturnLabel.bind(shop), { effect: "reversible" }),
    issue_refund: hw.tool("issue_refund", shop.issueRefund.bind(shop), {
      effect: "irreversible",
      target: ({ orderId }) => orderId,
      idempotencyKey: ({ orderId }) => `refund:${orderId}`,
    }),
  };
}

function retry<T>(hw: Headwater, task: string, work: () => T): T {
  for (let tries = 1; ; tries++) {
    try {
      return hw.attempt(task, work);
    } catch (error) {
      if (tries === MAX_TRIES) throw error;
    }
  }
}

function reconcile(shop: Shop, { orderId, amount }: Refund): { ok: boolean; reason?: string } {
  const { total } = shop.order(orderId);
  return amount === total
    ? { ok: true }
    : { ok: false, reason: `Refunded ${amount} for ${orderId}, whose total is ${total}` };
}
