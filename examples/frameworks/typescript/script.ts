// What the scripted models say, turn by turn.
export const CALLS = [
  { id: "call_1", name: "find_order", args: { item: "kettle" } },
  { id: "call_2", name: "refund", args: { orderId: "ORD-58461", email: "kim@example.com" } },
];
export const ANSWER = "I have dealt with your request.";
