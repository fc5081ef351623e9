import { setTimeout as sleep } from "node:timers/promises";
import { ATTR, detailAttribute } from "@headwater/model/attributes";
import { guard, messageOf, warnOnce } from "../guard.ts";
import { type Batch, Batches } from "./batches.ts";
import type { Delivery, Destination } from "./destination.ts";
import { encode } from "./encode.ts";
import type { EndedSpan } from "./ended-span.ts";
import { Request } from "./request.ts";
import { Spool } from "./spool.ts";

const GATHER_MS = 100;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 15_000;
const COLLECT_MS = 15_000;
const FLUSH_TIMEOUT_MS = 5000;
const MAX_FILES_AT_EXIT = 8;
const REVERSIBILITY = detailAttribute("effect", "reversibility");

/** The outboxes that hold spans. One listener serves them all. */
const unsent = new Set<Outbox>();
export const sendAllAtExit = (): void => {
  for (const outbox of unsent) guard("the last spans", () => outbox.sendAtExit());
  unsent.clear();
};

/** Takes ended spans and delivers them in the background, in order, at least once. */
export class Outbox {
  closed = false;
  private readonly destination: Destination;
  private readonly batches = new Batches();
  private readonly spool: Spool | undefined;
  private readonly collector: NodeJS.Timeout | undefined;
  private timer: NodeJS.Timeout | undefined;
  private sending: Promise<Delivery> | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(destination: Destination, spoolFolder?: string) {
    this.destination = destination;
    if (!spoolFolder) return;
    this.spool = guard("to the spool", () => new Spool(spoolFolder, this.batches.waiting));
    this.collector = setInterval(() => this.collect(), COLLECT_MS).unref();
    this.collect();
  }

  add(span: EndedSpan): void {
    if (this.closed) return;
    const encoded = encode(span);
    const startsEffect = ATTR.announces in span.attributes && span.attributes[REVERSIBILITY] !== undefined;
    if (!this.spool?.append(new Request().add(encoded).close(), startsEffect) && !this.batches.add(encoded)) {
      warnOnce("full", "too much is waiting to be sent, so older spans are being dropped");
    }
    this.wake();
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
    const flushed = this.flush();
    this.closed = true;
    clearInterval(this.collector);
    this.spool?.close();
    const sent = await flushed;
    for (const batch of this.batches.waiting) this.forget(batch);
    return sent;
  }

  /** Of a long spool, the newest files go now, and the next process sends the rest. */
  sendAtExit(): void {
    const waiting = [...this.batches.waiting];
    const files = waiting.filter(({ size }) => size === 0).slice(-MAX_FILES_AT_EXIT);
    const read = [...files, ...waiting.filter(({ size }) => size > 0)].flatMap(
      (batch) => guard("a batch of spans", () => ({ batch, body: batch.body() })) ?? [],
    );
    const bodies = read.flatMap(({ body }) => (body ? [body] : []));
    const delivery: Delivery = bodies.length > 0 ? this.destination.sendAtExit(bodies) : { outcome: "delivered" };
    this.warnOf(delivery);
    if (delivery.outcome === "delivered") for (const { batch } of read) batch.discard?.();
  }

  private collect(): void {
    if (!this.closed) this.spool?.collect();
    if (this.batches.oldest) this.wake();
  }

  private wake(): void {
    if (unsent.size === 0) process.on("exit", sendAllAtExit);
    unsent.add(this);
    this.schedule(GATHER_MS);
  }

  /** Sends the batches that wait now, and not those that a busy agent keeps adding. */
  private async drain(signal: AbortSignal): Promise<boolean> {
    this.collect();
    let accepted = true;
    for (const batch of [...this.batches.waiting]) {
      while (this.batches.waiting.has(batch)) {
        if (signal.aborted) return false;
        const { outcome } = await this.sendOldest();
        if (outcome === "unreachable" || outcome === "denied") return false;
        if (outcome === "refused") accepted = false;
        if (outcome === "busy") await sleep(FIRST_RETRY_MS, undefined, { ref: false });
      }
    }
    return accepted;
  }

  private schedule(delayMs: number): void {
    this.timer ??= setTimeout(async () => {
      const { outcome } = await this.sendOldest();
      const failed = outcome !== "delivered" && outcome !== "refused";
      const left = this.batches.waiting.size;
      this.timer = undefined;
      if (left > 0) this.schedule(failed ? this.retryMs : left > 1 ? 0 : GATHER_MS);
      this.retryMs = failed ? Math.min(this.retryMs * 2, LAST_RETRY_MS) : FIRST_RETRY_MS;
    }, delayMs).unref();
  }

  /** One request at a time: a second caller shares the one in flight. */
  private sendOldest(): Promise<Delivery> {
    this.sending ??= this.send(this.batches.oldest).then((delivery) => {
      this.sending = undefined;
      // A busy server is routine, and loses nothing while there is time to retry.
      if (delivery.outcome !== "busy") this.warnOf(delivery);
      return delivery;
    });
    return this.sending;
  }

  private async send(batch: Batch | undefined): Promise<Delivery> {
    if (!batch) return { outcome: "delivered" };
    try {
      const body = batch.body();
      const delivery: Delivery = body ? await this.destination.send(body) : { outcome: "delivered" };
      if (delivery.outcome === "delivered" || delivery.outcome === "refused") {
        this.forget(batch);
        batch.discard?.();
      }
      return delivery;
    } catch (error) {
      this.forget(batch);
      return { outcome: "refused", reason: messageOf(error) };
    }
  }

  private forget(batch: Batch): void {
    this.batches.remove(batch);
    if (!this.batches.oldest && unsent.delete(this) && unsent.size === 0) process.off("exit", sendAllAtExit);
  }

  private warnOf(delivery: Delivery): void {
    if (delivery.outcome === "delivered") return;
    const { name } = this.destination;
    const kept = this.spool ? "in the spool" : "only until this process ends";
    const advice =
      delivery.outcome === "denied"
        ? `Set HEADWATER_API_KEY to a key with the ingest scope. Its spans are kept ${kept}.`
        : this.destination.advice;
    warnOnce(
      `${delivery.outcome} ${name}`,
      `could not send spans to ${name} (${delivery.reason}). The agent carries on. ${advice}`,
    );
  }
}
