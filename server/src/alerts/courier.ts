import { setTimeout as sleep } from "node:timers/promises";
import type { AlertStore, StoredAlert } from "@headwater/store";
import type { Logger } from "pino";
import type { Metrics } from "../metrics.ts";
import type { AlertRule } from "./rules.ts";

const TIME_LIMIT_MS = 10_000;
const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 10 * 60_000;
const GIVE_UP_MS = 24 * 3600_000;
/** These refuse the message itself. Any other refusal may pass, or be mended with a new address. */
const FINAL_STATUSES = [400, 413, 422];

interface Refusal {
  reason: string;
  final?: boolean;
  retryAfterMs?: number;
}

/** Posts one rule's alerts, oldest first. All that it knows is in the store, so a restart carries on where it was. */
export class Courier {
  #loop: Promise<void> | undefined;
  #woken = false;
  readonly #stopping = new AbortController();

  constructor(
    private readonly rule: AlertRule,
    private readonly store: AlertStore,
    private readonly metrics: Metrics,
    private readonly log: Logger,
    private readonly mayPost: () => boolean,
  ) {}

  wake(): void {
    if (!this.mayPost()) return;
    this.#woken = true;
    this.#loop ??= this.#work();
  }

  /** A post that is under way is finished and recorded, so that it is not sent again. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#loop;
  }

  async #work(): Promise<void> {
    do {
      this.#woken = false;
      const alert = await this.#persist(() => this.store.oldestPending(this.rule.name));
      if (alert && (await this.#pause(alert.dueAt - Date.now())) && this.mayPost()) {
        // Its run may have been erased during the pause.
        const tried = (await this.#persist(() => this.store.isPending(alert))) && (await this.#deliver(alert));
        if (tried) await this.#persist(() => this.store.saveTry(tried));
        this.#woken = true;
      }
    } while (this.#woken && !this.#stopping.signal.aborted);
    this.#loop = undefined;
  }

  async #deliver(alert: StoredAlert): Promise<StoredAlert> {
    const refusal = await post(this.rule.webhook, alert.body);
    const attempts = alert.attempts + 1;
    const isOver = refusal?.final || Date.now() - alert.raisedAt > GIVE_UP_MS;
    const state = refusal ? (isOver ? "abandoned" : "pending") : "sent";
    this.metrics.alerts.inc({ result: state === "pending" ? "retried" : state });
    const facts = { rule: this.rule.name, attempts, reason: refusal?.reason };
    if (state === "abandoned") this.log.error(facts, "An alert could not be posted, and is given up.");
    if (state !== "pending") return { ...alert, attempts, state, body: "" };
    this.log.warn(facts, "An alert could not be posted, and will be tried again.");
    const pause = Math.max(FIRST_PAUSE_MS * 2 ** alert.attempts, refusal?.retryAfterMs || 0);
    return { ...alert, attempts, dueAt: Date.now() + Math.ceil(Math.min(pause, LONGEST_PAUSE_MS)) };
  }

  /** Waits out a store that fails. To go on without it would post the same alert again. */
  async #persist<T>(act: () => Promise<T>): Promise<T | undefined> {
    do {
      try {
        return await act();
      } catch (error) {
        this.log.error({ err: error }, "Alerts could not use the store, and will retry.");
      }
    } while (await this.#pause(2 * FIRST_PAUSE_MS));
  }

  /** False if the server is stopping. */
  #pause(ms: number): Promise<boolean> {
    return sleep(Math.min(Math.max(0, ms), LONGEST_PAUSE_MS), true, { signal: this.#stopping.signal }).catch(
      () => false,
    );
  }
}

/** A refusal holds no text from the error or the reply, since either may repeat the address. */
async function post(url: string, body: string): Promise<Refusal | undefined> {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    });
    await response.body?.cancel().catch(() => {});
    if (response.ok) return undefined;
    const { status, headers } = response;
    const retryAfterMs = Number(headers.get("retry-after")) * 1000;
    return { reason: `status ${status}`, final: FINAL_STATUSES.includes(status), retryAfterMs };
  } catch (error) {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    return { reason: cause?.code ?? name };
  }
}
