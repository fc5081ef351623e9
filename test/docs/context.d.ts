// What the manual's TypeScript takes a reader's program to have already.
type Order = { id: string; total: number };

declare const headwater: typeof import("@headwater/sdk").headwater;
declare const hw: import("@headwater/sdk").Headwater;

declare const id: string;
declare function findOrderImpl(query: { id: string }): Promise<Order>;
declare function refundImpl(refund: { orderId: string; amount: number }): Promise<{ amount: number }>;
declare const findOrder: typeof findOrderImpl;
declare function pay(amount: number): Promise<void>;

declare const openai: { chat: { completions: { create(request: object): Promise<object> } } };

declare const yourProcessor: import("@opentelemetry/sdk-trace-base").SpanProcessor;
declare class NodeSDK {
  constructor(options: { spanProcessors: (typeof yourProcessor)[] });
  start(): void;
}
