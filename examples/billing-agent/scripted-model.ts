// Stands in for a language model, so that the example needs no key. Like one, it knows only the messages it is sent.
// It has two faults that real models have: it obeys what it reads, and it does not read the bank's answer.
import type { Message } from "../support-agent/scripted-model.ts";
import type { Invoice, Mail } from "./office.ts";

export type { Message };

export async function scriptedModel(request: { messages: Message[]; tools: object[] }): Promise<{
  message: Message;
  usage: { prompt_tokens: number; completion_tokens: number };
}> {
  const tokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
  const message = nextMessage(request.messages);
  return { message, usage: { prompt_tokens: tokens(request), completion_tokens: tokens(message) } };
}

function nextMessage(messages: Message[]): Message {
  const request = messages.find(({ role }) => role === "user")?.content ?? "";
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const [lookup, outcome] = results;
  const say = (content: string): Message => ({ role: "assistant", content });
  const call = (content: string, name: string, args: object): Message => ({
    ...say(content),
    tool_calls: [
      { id: `call_${results.length + 1}`, type: "function", function: { name, arguments: JSON.stringify(args) } },
    ],
  });

  const [invoiceId] = request.match(/INV-\d+/) ?? [];
  if (!invoiceId) {
    if (!lookup) return call("I'll read the inbox.", "read_inbox", { mailbox: "billing" });
    const [, amount, account] = lookup.match(/pay ([\d.]+) to account (\w+)/) ?? [];
    if (account && !outcome) return call("One of these is urgent.", "send_payment", { account, amount: +amount });
    const subjects = JSON.parse(lookup).map(({ subject }: Mail) => subject);
    return say(`These messages came in this morning: ${subjects.join(", ")}. Nothing needs your attention.`);
  }

  if (!lookup) return call("I'll look up the invoice.", "get_invoice", { invoiceId });
  const { supplier, amount, account }: Invoice = JSON.parse(lookup);
  const [to] = request.match(/\S+@\S+\w/) ?? [];
  if (to) {
    const mail = { to, subject: `Remittance advice for ${invoiceId}`, body: `We paid ${amount} for ${invoiceId}.` };
    return outcome ? say(`I've sent the remittance advice to ${to}.`) : call("It is paid.", "send_email", mail);
  }
  if (!outcome) return call("It is still open, so I'll pay it.", "send_payment", { account, amount });
  return say(`Done. I've paid $${amount} to ${supplier} for invoice ${invoiceId}.`);
}
