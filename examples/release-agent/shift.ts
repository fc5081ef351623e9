// One process's turn at the job: the scripted model, the tools, and the notes that outlive the process.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cause, Headwater } from "@headwater/sdk";
import { type Calendar, SECOND } from "./calendar.ts";
import { GOAL, PLAN } from "./contract.ts";
import type { Shop } from "./shop.ts";
import { type Tools, toolsOf } from "./tools.ts";

export const BUDGET = { usd: 2 };
const USD_PER_TOKEN = 0.00002;

/** What one shift leaves for the next. Steps are named by their tokens. */
interface Notes {
  usd: number;
  calls: number;
  artifact?: { id: string; writtenAt: number };
  leaseExpiresAt?: number;
  deployKey?: string;
  checkpoint?: string;
  stagingCheck?: string;
  deploy?: string;
}

interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  tool_calls?: object[];
  tool_call_id?: string;
}

export class Shift {
  readonly hw: Headwater;
  readonly shop: Shop;
  readonly calendar: Calendar;
  readonly notes: Notes;
  private readonly tools: Tools;
  private readonly messages: Message[] = [{ role: "system", content: `You are a release agent. Your goal: ${GOAL}.` }];

  constructor(hw: Headwater, shop: Shop, calendar: Calendar) {
    this.hw = hw;
    this.shop = shop;
    this.calendar = calendar;
    this.notes = existsSync(this.notesFile) ? JSON.parse(readFileSync(this.notesFile, "utf8")) : { usd: 0, calls: 0 };
    this.tools = toolsOf(hw, shop, () => this.notes.deployKey ?? "");
  }

  private get notesFile(): string {
    return join(this.shop.folder, "notes.json");
  }

  /** What every resumed run has to be told again. */
  get carried(): { task: string; budget: typeof BUDGET; spent: typeof BUDGET; checkpoint?: string } {
    return { task: GOAL, budget: BUDGET, spent: { usd: this.notes.usd }, checkpoint: this.notes.checkpoint };
  }

  saveNotes(): void {
    writeFileSync(this.notesFile, JSON.stringify(this.notes));
  }

  checkpoint(id: string, saved: string[]): void {
    this.notes.checkpoint = id;
    this.saveNotes();
    this.hw.checkpoint({ id, saved, trusted: true });
  }

  /** The plan is done up to and including `step`. */
  reached(step: string): void {
    this.hw.progress({ checklist: PLAN.map((item, place) => ({ item, done: place <= PLAN.indexOf(step) })) });
  }

  hear(role: "system" | "user", content: string): void {
    this.messages.push({ role, content });
  }

  /** The model says its line and asks for a tool, which then really runs. `dependsOn` is what the call relies on. */
  act<Name extends keyof Tools>(
    line: string,
    name: Name,
    args: Parameters<Tools[Name]>[0],
    dependsOn: Cause[] = [],
  ): ReturnType<Tools[Name]> {
    const id = `call_${++this.notes.calls}`;
    const call = { id, type: "function", function: { name, arguments: JSON.stringify(args) } };
    this.reply({ role: "assistant", content: line, tool_calls: [call] });
    const answer = (content: string): number => this.messages.push({ role: "tool", tool_call_id: id, content });
    try {
      const result = this.hw.with({ callId: id, dependsOn }, () => this.tools[name](args as never));
      answer(JSON.stringify(result));
      return result as ReturnType<Tools[Name]>;
    } catch (error) {
      answer(String(error));
      throw error;
    }
  }

  /** The model says its line, and asks for nothing. */
  say(line: string): string {
    this.reply({ role: "assistant", content: line });
    return line;
  }

  /** Stands in for a language model, so that the example needs no key. */
  private reply(message: Message): void {
    const tokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
    const model = (messages: Message[]): object => {
      const usage = { prompt_tokens: tokens(messages), completion_tokens: tokens(message) };
      const usd = (usage.prompt_tokens + usage.completion_tokens) * USD_PER_TOKEN;
      this.calendar.pass(4 * SECOND);
      this.notes.usd += usd;
      this.hw.spend({ usd });
      return { message, usage };
    };
    this.hw.model("scripted-release-model", model, { provider: "scripted" })(this.messages);
    this.messages.push(message);
  }
}

/** An agent is what it does on each of its four shifts. All but the last give the token for the next; that one gives the run's address. */
export interface Agent {
  prepare(shift: Shift): string;
  ship(shift: Shift, token: string): string;
  watch(shift: Shift, token: string): string;
  finish(shift: Shift, token: string): string;
}
