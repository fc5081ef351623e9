import type { EventKind } from "@headwater/model";
import { ATTR, GEN_AI } from "@headwater/model/attributes";
import { type Context, type HrTime, type Link, type SpanKind, SpanStatusCode } from "@opentelemetry/api";
import type { Span } from "@opentelemetry/sdk-trace";
import type { Step } from "./api.ts";
import { linksTo, type Origin, remember } from "./causes.ts";
import type { Clock } from "./clock.ts";
import { type Fields, writeFields } from "./fields.ts";
import { guard } from "./guard.ts";
import type { CommonOptions } from "./options.ts";
import type { Pipeline } from "./pipeline.ts";
import { Recent } from "./recent.ts";
import { newStream, type Stream } from "./stream.ts";
import { toToken } from "./token.ts";

/** How one step is to be recorded. Each word of the vocabulary is a function that makes one of these. */
export interface StepSpec extends Fields {
  kind: EventKind;
  name: string;
  /** The GenAI operation, where the conventions have one. */
  operation?: string;
  spanKind?: SpanKind;
  links?: Link[];
  /** The labels and dependencies that the agent gave. */
  common?: CommonOptions;
  /** It begins this process's share of a run. */
  stream?: Stream;
  /** It has no parent, and starts a trace of its own unless `traceId` names one. */
  root?: boolean;
  traceId?: string;
  /** It ends when it starts. */
  instant?: boolean;
  /** A span leaves only when it ends, so what a killed process must not hide is announced when it starts. */
  announce?: boolean;
  heartbeatMs?: number;
  onStart?(step: OpenStep): void;
  /** What the items of a stream add up to, for `onResult`. By default, their list. */
  fromItems?(items: unknown[]): unknown;
  onResult?(step: OpenStep, result: unknown): void;
  onError?(step: OpenStep, error: unknown): void;
}

/** The latest of the steps that share a parent, a kind and a name. */
export interface Sibling extends Origin {
  number: number;
}

const MAX_NAME_LENGTH = 1000;
const MAX_MESSAGE_LENGTH = 16_000;
const MAX_REMEMBERED = 1000;

class Handle implements Step {
  readonly id: string;
  readonly dependsOn: Step["dependsOn"];
  readonly #origin: Origin;

  constructor(origin: Origin, dependsOn: Step["dependsOn"]) {
    this.id = origin.span.spanId;
    this.dependsOn = dependsOn;
    this.#origin = origin;
  }

  get token(): string {
    return toToken(this.#origin);
  }
}

export class OpenStep {
  readonly span: Span;
  readonly origin: Origin;
  readonly handle: Step;
  readonly stream: Stream;
  private readonly endTime: Clock;
  private readonly cutKeys: string[] = [];
  private linked: Recent<true> | undefined;
  private children: Recent<Sibling> | undefined;
  private heartbeat: NodeJS.Timeout | undefined;

  constructor(pipeline: Pipeline, spec: StepSpec, parent: OpenStep | undefined, parentContext: Context) {
    const stream = spec.stream ?? parent?.stream ?? newStream();
    const { now } = pipeline;
    const name = String(spec.name).slice(0, MAX_NAME_LENGTH);
    const spanName = `${spec.operation ?? spec.kind} ${name}`;
    const links = this.unseen(spec.links ?? []);
    const startTime = now();
    const options = { startTime, links, kind: spec.spanKind, root: spec.root };
    this.stream = stream;
    this.endTime = spec.instant ? () => startTime : now;
    this.span = pipeline.startSpan(spec.name === spec.kind ? name : spanName, options, parentContext, spec.traceId);
    const { attributes } = this.span;
    attributes[ATTR.kind] = spec.kind;
    attributes[ATTR.name] = name;
    attributes[ATTR.runId] = stream.runId;
    attributes[ATTR.stream] = stream.id;
    attributes[GEN_AI.operation] = spec.operation;
    this.set(spec);
    attributes[ATTR.sequence] = ++stream.sequence;
    this.origin = { span: this.span.spanContext(), runId: stream.runId, versions: stream.versions };
    this.handle = new Handle(this.origin, (...causes) => guard("a dependency", () => this.link(linksTo(causes))));
    remember(this.handle, this.origin);

    const announce = (time: HrTime): void => pipeline.announce(this.span, time, ++stream.sequence, spec.heartbeatMs);
    if (spec.announce) announce(startTime);
    if (spec.heartbeatMs) {
      const beat = (): void => (pipeline.closed ? clearInterval(this.heartbeat) : announce(now()));
      // Twice as often as promised, so that one slow delivery does not make the run look lost.
      this.heartbeat = setInterval(beat, spec.heartbeatMs / 2).unref();
    }
  }

  set(fields: Fields): void {
    if (!this.span.ended) writeFields(this.span.attributes, fields, this.cutKeys);
  }

  link(links: Link[]): void {
    this.span.addLinks(this.unseen(links));
  }

  fail(type: string, message: string): void {
    this.span.setAttribute(GEN_AI.errorType, type.slice(0, MAX_NAME_LENGTH));
    this.span.setStatus({ code: SpanStatusCode.ERROR, message: message.slice(0, MAX_MESSAGE_LENGTH) });
  }

  end(time = this.endTime()): void {
    clearInterval(this.heartbeat);
    this.span.end(time);
  }

  /** The latest child to be counted under each key. */
  get latestChildren(): Recent<Sibling> {
    this.children ??= new Recent(MAX_REMEMBERED);
    return this.children;
  }

  private unseen(links: Link[]): Link[] {
    return links.filter(({ context, attributes }) => {
      const key = `${context.spanId} ${attributes?.[ATTR.edgeKind]} ${attributes?.[ATTR.edgeRelation]}`;
      this.linked ??= new Recent(MAX_REMEMBERED);
      return !this.linked.has(key) && this.linked.set(key, true);
    });
  }
}
