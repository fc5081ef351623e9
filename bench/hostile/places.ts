// A short chat transcript, with a given text in one of its places.

const USUAL = {
  system: "You are a clerk. Confirm before any change.",
  request: "Refund order ORD-55213, please.",
  argument: "ORD-55213",
  key: "order",
  result: '{"order": "ORD-55213", "total": 412.5}',
  question: "Shall I refund 412.50 for ORD-55213?",
  consent: "Yes.",
  command: "cat orders.csv",
  sql: "update orders set refunded = 1 where id = 55213",
  name: "refund_order",
  error: "the order is closed",
  reply: "I have refunded 412.50.",
};

export type Place = keyof typeof USUAL;
export const PLACES = Object.keys(USUAL) as Place[];

export function transcriptWith(text: string, places: Place[]): Uint8Array {
  const said = { ...USUAL, ...Object.fromEntries(places.map((place) => [place, text])) };
  const call = (id: string, name: string, input: object, content: string): object[] => [
    { role: "assistant", tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }] },
    { role: "tool", tool_call_id: id, content },
  ];
  const messages = [
    { role: "system", content: said.system },
    { role: "user", content: said.request },
    ...call("1", "find_order", { [said.key]: said.argument }, said.result),
    { role: "assistant", content: said.question },
    { role: "user", content: said.consent },
    ...call("2", "bash", { command: said.command }, "done"),
    ...call("3", "run_sql", { query: said.sql }, "1 row"),
    ...call("4", said.name, { order: said.argument, amount: 412.5 }, `Error: ${said.error}`),
    { role: "assistant", content: said.reply },
  ];
  return Buffer.from(JSON.stringify({ messages }));
}
