import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { suppressTracing } from "@opentelemetry/core";

/** Only what is `refused` is not worth another try. A key that is `denied` can be put right. */
export type Delivery =
  { outcome: "delivered" } | { outcome: "busy" | "unreachable" | "denied" | "refused"; reason: string };

/** Where an outbox sends its OTLP/JSON requests. */
export interface Destination {
  /** For a warning, so it holds no secret. */
  readonly name: string;
  /** What to look at when a delivery fails. */
  readonly advice: string;
  send(body: Uint8Array): Promise<Delivery>;
  /** Sends while the process waits, as its event loop will not turn again. */
  sendAtExit(bodies: Uint8Array[]): Delivery;
}

/** Were a delivery traced, each would make a span to deliver. */
export const untraced = <T>(work: () => T): T => context.with(suppressTracing(ROOT_CONTEXT), work);
