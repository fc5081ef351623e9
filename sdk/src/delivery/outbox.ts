import { setTimeout as sleep } from "node:timers/promises";
import type { ReadableSpan } from "@opentelemetry/sdk-trace";
import { guard, warnOnce } from "../guard.ts";
import { Batches } from "./batches.ts";
import { type Delivery, post } from "./post.ts";
import { postAtExit } from "./post-at-exit.ts";

const GATHER_MS = 100;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 15_000;
const FLUSH_TIMEOUT_MS = 5000;

/** The outboxes that hold spans. One listener serves them all. */
const unsent = new Set<Outbox>();
const sendAllAtExit = (): void => {
  for (const outbox of unsent) guard("the last spans", () => outbox.sendAtExit());
};

/** Takes ended spans and delivers them in the background, in order, at least once. */
export class Outbox {
  closed = false;
  private readonly url: string;
  private readonly batches = new Batches();
  private timer: NodeJS.Timeout | undefined;
  private sending: Promise<Delivery> | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(url: string) {
    this.url = url;
  }

  add(span: ReadableSpan): void {
    if (this.closed) return;
    if (guard("a span", () => this.batches.add(span)) === false) {
      warnOnce("full", "too much is waiting to be sent, so older spans are being dropped");
    }
    if (unsent.size === 0) process.on("exit", sendAllAtExit);
    unsent.add(this);
    this.schedule(GATHER_MS);
  }

  async flush(): Promise<boolean> {
    const stop = new AbortController();
    // This timer also keeps the process alive while the caller waits.
    const timeout = sleep(FLUSH_TIMEOUT_MS, false, stop).catch(() => false);
    const sent = await Promise.race([this.drain(stop.signal), timeout]);
    stop.abort();
    return sent;
  }

  async close(): Promise<boolean> {
    this.closed = true;
    const sent = await this.flush();
    while (this.batches.length > 0) this.removeOldest();
    return sent;
  }

  sendAtExit(): void {
    const bodies = Array.from({ length: this.batches.length }, (_, index) => this.batches.body(index));
    if (bodies.length > 0) this.warnOf(postAtExit(this.url, bodies));
  }

  /** Sends the batches that wait now, and not those that a busy agent keeps adding. */
  private async drain(signal: AbortSignal): Promise<boolean> {
    const { newest } = this.batches;
    let accepted = true;
    while (this.batches.holdsAnyUpTo(newest) && !signal.aborted) {
      const { outcome } = await this.sendOldest();
      if (outcome === "unreachable") return false;
      if (outcome === "refused") accepted = false;
      if (outcome === "busy") await sleep(FIRST_RETRY_MS, undefined, { ref: false });
    }
    return accepted;
  }

  private schedule(delayMs: number): void {
    this.timer ??= setTimeout(async () => {
      const outcome = this.batches.length > 0 && (await this.sendOldest()).outcome;
      const failed = outcome === "busy" || outcome === "unreachable";
      this.timer = undefined;
      if (this.batches.length > 0) this.schedule(failed ? this.retryMs : this.batches.length > 1 ? 0 : GATHER_MS);
      this.retryMs = failed ? Math.min(this.retryMs * 2, LAST_RETRY_MS) : FIRST_RETRY_MS;
    }, delayMs).unref();
  }

  /** One request at a time: a second caller shares the one in flight. */
  private sendOldest(): Promise<Delivery> {
    const send = async (): Promise<Delivery> => {
      const body = guard("a batch of spans", () => this.batches.body(0));
      return body ? post(this.url, body) : { outcome: "refused", reason: "they could not be encoded" };
    };
    this.sending ??= send().then((delivery) => {
      this.sending = undefined;
      if (delivery.outcome === "delivered" || delivery.outcome === "refused") this.removeOldest();
      // A busy server is routine, and loses nothing while there is time to retry.
      if (delivery.outcome !== "busy") this.warnOf(delivery);
      return delivery;
    });
    return this.sending;
  }

  private removeOldest(): void {
    this.batches.removeOldest();
    if (this.batches.length === 0 && unsent.delete(this) && unsent.size === 0) process.off("exit", sendAllAtExit);
  }

  private warnOf(delivery: Delivery): void {
    if (delivery.outcome === "delivered") return;
    const address = this.url.replace(/\/\/[^/]*@/, "//");
    warnOnce(
      `${delivery.outcome} ${address}`,
      `could not send spans to ${address} (${delivery.reason}). The agent carries on. Is Headwater running there? HEADWATER_URL sets the address.`,
    );
  }
}
