import type { Context, HrTime } from "@opentelemetry/api";
import { LEFT_OUT, toContent } from "../content.ts";
import { sendAllAtExit } from "../delivery/outbox.ts";
import type { Ending } from "../ending.ts";
import type { Pipeline } from "../pipeline.ts";

const MAX_CHARACTERS = 2 ** 20;
const MAX_OPEN = 1000;

const open = new Set<Follower>();

/** Ends the steps whose streams are still open, in one pipeline or in all. */
export function giveUpStreams(pipeline?: Pipeline): void {
  for (const follower of open) if (!pipeline || follower.pipeline === pipeline) follower.giveUp();
}

/** A listener that is added during the exit is not called, so the outboxes may have none. */
function atExit(): void {
  giveUpStreams();
  sendAllAtExit();
}

/** A step that waits for the end of the stream that it returned. It must not hold that stream. */
export class Follower {
  readonly pipeline: Pipeline;
  private readonly ending: Ending;
  private items: unknown[] | undefined;
  private room = MAX_CHARACTERS;
  private lastSeen: HrTime;

  constructor(pipeline: Pipeline, ending: Ending) {
    this.pipeline = pipeline;
    this.ending = ending;
    this.lastSeen = pipeline.now();
    if (open.size >= MAX_OPEN) open.values().next().value?.giveUp();
    if (open.size === 0) process.prependListener("exit", atExit);
    open.add(this);
  }

  get open(): boolean {
    return open.has(this);
  }

  get inside(): Context {
    return this.ending.inside;
  }

  /** Something that can be watched is reading the stream. */
  watch(): void {
    this.items ??= [];
  }

  /** Keeps a copy, as a producer may reuse its object and a reader may change it. */
  take(item: unknown): void {
    if (!this.open) return;
    this.lastSeen = this.pipeline.now();
    this.ending.claim(item);
    this.items ??= [];
    if (this.room < 0) return;
    const { text = "[null]" } = toContent([item]);
    this.room -= text.length;
    this.items.push(this.room < 0 ? LEFT_OUT : JSON.parse(text)[0]);
  }

  end(): void {
    if (this.close()) this.ending.drain(this.items);
  }

  fail(error: unknown): void {
    if (this.close()) this.ending.fail(error, this.items);
  }

  giveUp(): void {
    if (this.close()) this.ending.lose(this.items, this.lastSeen);
  }

  private close(): boolean {
    const wasOpen = open.delete(this);
    if (wasOpen && open.size === 0) process.off("exit", atExit);
    return wasOpen;
  }
}
