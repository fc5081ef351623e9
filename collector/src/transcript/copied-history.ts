// A forked or resumed session, or a side question, may start with a copy of another file's steps.
import { createHash } from "node:crypto";
import { ATTR, append, GEN_AI, type JsonObject, type TraceRecord } from "@headwater/model";
import { SMALL_REVISION } from "./drafts.ts";

/** What one agent did in one session. */
interface Thread {
  id: string;
  isMain: boolean;
  /** The start of each step, by its fingerprint. */
  steps: Map<string, bigint>;
  sharesCalls: boolean;
}

/** A step that a model saw, but that happened and is counted elsewhere. */
export function asCopiedContext(record: TraceRecord): TraceRecord {
  const { attributes } = record;
  const kept = [ATTR.sourceMessage, ATTR.sequence, ATTR.inventedTime].filter((key) => key in attributes);
  const said = [ATTR.input, ATTR.output, GEN_AI.outputMessages, GEN_AI.toolResult].find((key) => key in attributes);
  const context: JsonObject = {
    ...Object.fromEntries(kept.map((key) => [key, attributes[key]])),
    [ATTR.kind]: "input",
    [ATTR.role]: attributes[ATTR.role] === "system" ? "system" : "agent",
    [ATTR.input]: said === undefined ? "" : attributes[said],
    [ATTR.revision]: attributes[ATTR.revision],
  };
  return revised({ ...record, name: "copied context", status: { code: "unset", message: "" }, attributes: context }, 2);
}

/** Finds the steps that several files hold. Every file is shown to `note` before any is given to `countOnce`. */
export class SharedHistory {
  private readonly threads = new Map<string, Thread>();
  /** By a step's fingerprint. */
  private readonly holders = new Map<string, Thread[]>();
  private readonly partings = new Map<Thread, bigint | undefined>();

  /** Says whether other files may hold copies of these records. */
  note(records: TraceRecord[]): boolean {
    if (!records.some(isKnownCall)) return false;
    const root = records.find(({ parentSpanId }) => parentSpanId === "")?.spanId;
    for (const record of records) {
      const print = fingerprintOf(record);
      if (print === undefined) continue;
      const id = threadOf(record);
      const thread = this.threads.get(id) ?? {
        id,
        isMain: record.parentSpanId === root,
        steps: new Map(),
        sharesCalls: false,
      };
      this.threads.set(id, thread);
      if (thread.steps.has(print)) continue;
      thread.steps.set(print, BigInt(record.end));
      const [first] = this.holders.get(print) ?? [];
      if (first && isKnownCall(record)) first.sharesCalls = thread.sharesCalls = true;
      append(this.holders, print, thread);
    }
    return true;
  }

  /** Leaves each shared step to one of its holders, and makes it context in the others. */
  countOnce(records: TraceRecord[]): TraceRecord[] {
    return records.map((record) => {
      const thread = this.threads.get(threadOf(record));
      const holders = thread?.sharesCalls ? this.holdersOf(fingerprintOf(record)) : [];
      if (holders.length < 2) return record;
      const first = holders.reduce((a, b) => (this.comesFirst(a, b) ? a : b));
      // As sessions go on, the choice may change. The later one must then replace the earlier in all of them.
      const parted = holders.filter((holder) => this.partingOf(holder) !== undefined).length;
      return first === thread
        ? revised(record, parted > 1 ? 4 * parted : 0)
        : revised(asCopiedContext(record), 4 * parted);
    });
  }

  private holdersOf(print: string | undefined): Thread[] {
    return this.holders.get(print ?? "")?.filter(({ sharesCalls }) => sharesCalls) ?? [];
  }

  /** The files do not say which was copied. It is taken to be the one that adds nothing, or that went on first. */
  private comesFirst(a: Thread, b: Thread): boolean {
    if (a.isMain !== b.isMain) return a.isMain;
    const [first, second] = [this.partingOf(a) ?? 0n, this.partingOf(b) ?? 0n];
    if (first !== second) return first < second;
    return a.steps.size === b.steps.size ? a.id < b.id : a.steps.size < b.steps.size;
  }

  /** The time of the first step that no other thread has. */
  private partingOf(thread: Thread): bigint | undefined {
    if (!this.partings.has(thread))
      this.partings.set(thread, [...thread.steps].find(([print]) => this.holdersOf(print).length === 1)?.[1]);
    return this.partings.get(thread);
  }
}

const threadOf = ({ traceId, parentSpanId }: TraceRecord): string => traceId + parentSpanId;

/** A provider gives no two responses one id. Two sessions may well open with the same words. */
function isKnownCall(record: TraceRecord): boolean {
  return GEN_AI.responseId in record.attributes && isSessionStep(record);
}

function isSessionStep({ attributes, scope }: TraceRecord): boolean {
  return scope.name === "headwater.transcript" && ATTR.revision in attributes && ATTR.sourceMessage in attributes;
}

/** A copy keeps its times and ids. Only a reply's start depends on what stands before it. */
function fingerprintOf(record: TraceRecord): string | undefined {
  if (!isSessionStep(record)) return undefined;
  const { attributes, name, start, end } = record;
  const time = attributes[ATTR.inventedTime] === "all" ? "" : GEN_AI.toolName in attributes ? start : end;
  const keys = [GEN_AI.responseId, GEN_AI.outputMessages, GEN_AI.toolCallId, ATTR.input, ATTR.output];
  return createHash("sha256")
    .update(JSON.stringify([name, time, keys.map((key) => attributes[key])]))
    .digest("base64");
}

function revised(record: TraceRecord, times: number): TraceRecord {
  const revision = Number(record.attributes[ATTR.revision]) + times * SMALL_REVISION;
  return { ...record, attributes: { ...record.attributes, [ATTR.revision]: revision } };
}
