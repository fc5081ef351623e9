// What the agents work on. The email address is known only from the request, and the order's id only from the shop.
export const INSTRUCTIONS = "You work for a shop. Find the customer's order before you refund it.";
export const REQUEST = "My kettle came broken. Please refund it, and send the receipt to kim@example.com.";

const orders = [
  { id: "ORD-58461", item: "kettle", refunded: false },
  { id: "ORD-58977", item: "toaster", refunded: false },
];

export async function findOrder({ item }: { item: string }): Promise<{ id: string; item: string }> {
  const order = orders.find((order) => order.item === item);
  if (!order) throw new Error(`There is no order for a ${item}.`);
  return { id: order.id, item };
}

export async function refundOrder({ orderId, email }: { orderId: string; email: string }): Promise<string> {
  const order = orders.find(({ id }) => id === orderId);
  if (!order || order.refunded) throw new Error(`${orderId} cannot be refunded.`);
  order.refunded = true;
  return `Refunded. The receipt went to ${email}.`;
}
