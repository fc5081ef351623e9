import type { EdgeKind, JsonObject, TraceRecord } from "@headwater/model";
import type { Fact, ValueType } from "./fact.ts";

export interface TrueEdge {
  from: string;
  to: string;
  kind: EdgeKind;
  type?: ValueType | "answer";
}

/** What the instrumentation records. */
export interface Style {
  callIds: boolean;
  toolSpans: boolean;
  tracePerRound: boolean;
}

/** Names a step in terms that a report also has: its span, its kind, and its place among those of that span. */
export function stepKey(spanId: string, kind: string, place: number): string {
  return `${spanId} ${kind} ${place}`;
}

/** The spans of one run and, apart from them, the truth about it. */
export class Recording {
  readonly records: TraceRecord[] = [];
  readonly edges: TrueEdge[] = [];
  /** Each whole argument of an effect, and whether a model made it up. */
  readonly argumentsOfEffects: { step: string; path: string; madeUp: boolean }[] = [];
  private spans = 0;
  private traces = 0;
  private clock = 1_750_000_000_000n;

  constructor(readonly style: Style) {}

  link(from: string | undefined, to: string, kind: EdgeKind, type?: TrueEdge["type"]): void {
    if (from && from !== to) this.edges.push({ from, to, kind, type });
  }

  /** `step` uses these facts. Any that nobody has given are the invention of `author`. */
  use(facts: Fact[], step: string, author: string): void {
    for (const fact of facts) {
      for (const source of fact.operands.length > 0 ? fact.operands : [fact]) {
        if (!source.origin) Object.assign(source, { origin: author, madeUp: true });
        if (source.origin === author) continue;
        this.link(source.origin, step, "value", fact.type);
        this.link(source.readAgain, step, "value", fact.type);
      }
    }
  }

  nextSpanId(): string {
    return (++this.spans).toString(16).padStart(16, "0");
  }

  /** With no parent, it starts a trace. */
  open(parent: TraceRecord | undefined, attributes: JsonObject, spanId = this.nextSpanId()): TraceRecord {
    const start = this.tick();
    const record: TraceRecord = {
      signal: "span",
      traceId: parent?.traceId ?? (++this.traces).toString(16).padStart(32, "0"),
      spanId,
      parentSpanId: parent?.spanId ?? "",
      name: String(attributes["gen_ai.operation.name"]),
      kind: 1,
      start,
      end: start,
      status: { code: "unset", message: "" },
      attributes,
      events: [],
      links: [],
      dropped: 0,
      resource: {},
      scope: { name: "", version: "" },
    };
    this.records.push(record);
    return record;
  }

  close(record: TraceRecord): void {
    record.end = this.tick();
  }

  private tick(): string {
    this.clock += 250n;
    return `${this.clock}000000`;
  }
}
