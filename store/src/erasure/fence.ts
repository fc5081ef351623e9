// A write that was prepared before an erasure could put the text back after it. So writes pass a fence, which tells
// them whether to look for erasures first, and which lets an erasure wait for those that looked too early.
import { setTimeout as sleep } from "node:timers/promises";
import { type Engine, select } from "../engine/engine.ts";

/** How long a process goes by what it knows of other processes' erasures. */
const FRESH_MS = 1000;
/** Other processes' writes cannot be seen, so an erasure allows them this long. */
const WRITE_MS = 2000;
const GRACE_MS = FRESH_MS + WRITE_MS;

export class Fence {
  readonly #erasing = new Set<string>();
  readonly #passing = new Set<Promise<unknown>>();
  #readAt = Number.NEGATIVE_INFINITY;

  private constructor(
    private readonly engine: Engine,
    readonly shared: boolean,
  ) {}

  static async open(engine: Engine, shared: boolean): Promise<Fence> {
    const fence = new Fence(engine, shared);
    // One that is shared reads before its first write.
    if (!shared) await fence.#read();
    return fence;
  }

  /** `write` is given the projects in which anything was ever erased. Others need no look. */
  pass<Result>(write: (erasing: ReadonlySet<string>) => Promise<Result>): Promise<Result> {
    const isStale = this.shared && performance.now() - this.#readAt > FRESH_MS;
    const done = isStale ? this.#read().then(() => write(this.#erasing)) : write(this.#erasing);
    const ended: Promise<unknown> = done.catch(() => {}).then(() => this.#passing.delete(ended));
    this.#passing.add(ended);
    return done;
  }

  /** Other processes learn it from the project's first row in `sweeps`. */
  raise(project: string): void {
    this.#erasing.add(project);
  }

  /** Whether another process's erasure may have ended while a write that took so long was under way. */
  mayHaveMissed(tookMs: number): boolean {
    return this.shared && tookMs > WRITE_MS;
  }

  /** Resolves when the writes that are under way have ended. */
  async cleared(): Promise<void> {
    await Promise.all([...this.#passing, this.shared && sleep(GRACE_MS)]);
  }

  async #read(): Promise<void> {
    const askedAt = performance.now();
    const sql = "SELECT DISTINCT project FROM sweeps";
    for (const { project } of await select<{ project: string }>(promptly(this.engine), sql)) this.#erasing.add(project);
    this.#readAt = askedAt;
  }
}

export const promptly = (engine: Engine): Engine => ({ ...engine, query: engine.queryPromptly ?? engine.query });
