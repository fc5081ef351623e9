// Stands in for a language model, so that the example needs no key. Like one, it knows only the messages it is sent.
import type { Order } from "./shop.ts";

interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
}

export type Model = (messages: Message[]) => Promise<{
  message: Message;
  usage: { prompt_tokens: number; completion_tokens: number };
}>;

/** A careless model's eye slips one row down the list of orders when it reads the total. */
export function scriptedModel({ careless }: { careless: boolean }): Model {
  const tokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
  return async (messages) => {
    const message = nextMessage(messages, careless ? 1 : 0);
    return { message, usage: { prompt_tokens: tokens(messages), completion_tokens: tokens(message) } };
  };
}

function nextMessage(messages: Message[], slip: number): Message {
  const request = messages.find(({ role }) => role === "user")?.content ?? "";
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content));
  const [customer, orders, opened, parcel, label, refund] = results;
  const call = (content: string, name: string, args: object): Message => ({
    role: "assistant",
    content,
    tool_calls: [
      { id: `call_${results.length + 1}`, type: "function", function: { name, arguments: JSON.stringify(args) } },
    ],
  });

  if (!customer) return call("I'll look up the account.", "find_customer", { email: request.match(/\S+@\S+\w/)?.[0] });
  if (!orders) return call("Now the orders on it.", "list_orders", { customerId: customer.customerId });

  const row = orders.findIndex(({ item }: Order) => request.includes(item.toLowerCase()));
  const { orderId, item, trackingNumber } = orders[row];
  const amount = orders[row + slip].total;
  if (!opened) {
    const reading = `The ${item.toLowerCase()} is order ${orderId}, with a total of $${amount}. I'll open a return.`;
    return call(reading, "open_return", { orderId, amount });
  }
  if (!parcel) return call("I'll confirm that the parcel was delivered.", "track_parcel", { trackingNumber });
  if (!label)
    return call("It was. Next, a label to send it back.", "create_return_label", { returnId: opened.returnId });
  if (!refund) return call("Everything is in place for the refund.", "issue_refund", { orderId, amount });
  return {
    role: "assistant",
    content: `I'm sorry about that. I've refunded $${refund.amount} (reference ${refund.refundId}). Your return label is at ${label.labelUrl}`,
  };
}
