import type { Json, JsonObject, TraceRecord } from "@headwater/model";
import { type Content, Fact, render, type Text } from "./fact.ts";
import { type Recording, stepKey } from "./recording.ts";

export interface Call {
  name: string;
  input: Record<string, Content>;
  /** The result, or the work of a sub-agent, which returns its answer. */
  output: Content | ((helper: Agent) => Text);
  effect?: boolean;
  /** It reads again what an earlier call read. */
  again?: boolean;
  /** The steps that it depends on, other than through values. */
  after?: Partial<Record<"resource" | "lineage" | "evidence", (string | undefined)[]>>;
}

const asText = (value: Json): string => (typeof value === "string" ? value : JSON.stringify(value));
const message = (role: string, content: string): JsonObject => ({ role, parts: [{ type: "text", content }] });

/** Plays an agent: writes the spans that an instrumentation would, and notes what each step truly depends on. */
export class Agent {
  private readonly history: JsonObject[] = [];
  private span?: TraceRecord;
  /** What a person says shows only in the next model call, so that call's id is chosen ahead. */
  private nextModel: string;
  private request?: string;
  private lastReply?: string;
  private answers: (string | undefined)[] = [];

  constructor(
    private readonly recording: Recording,
    private readonly instructions: string,
    private readonly caller?: { span: TraceRecord; step: string },
  ) {
    this.nextModel = recording.nextSpanId();
  }

  /** A person speaks or, for a sub-agent, the caller's brief arrives. */
  hear(words: Text | string, { confirms = false } = {}): void {
    const { recording, caller } = this;
    if (!this.span || recording.style.tracePerRound) {
      this.finish();
      const name = caller ? "researcher" : "assistant";
      this.span = recording.open(caller?.span, {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": name,
        "gen_ai.conversation.id": "conversation",
      });
    }
    const facts: Fact[] = [];
    this.history.push(message("user", asText(render(words, facts))));
    this.request = stepKey(this.nextModel, "input", 0);
    if (confirms) recording.link(this.lastReply, this.request, "prompted");
    recording.link(caller?.step, this.request, "requested");
    for (const fact of facts) fact.origin ??= this.request;
  }

  say(words: Text): Text {
    const step = this.callModel(message("assistant", words.text));
    this.recording.use(words.facts, step, step);
    this.lastReply = step;
    return words;
  }

  call(call: Call): string {
    return this.callTogether([call])[0];
  }

  callTogether(calls: Call[]): string[] {
    const { recording } = this;
    const { callIds, toolSpans } = recording.style;
    const modelSpan = this.nextModel;
    const asked = calls.map((call, place) => {
      const facts: Fact[] = [];
      const input = render(call.input, facts);
      return { call, facts, input, id: callIds ? `call_${modelSpan}_${place}` : null };
    });
    const parts = asked.map(({ call, id, input }) => ({ type: "tool_call", id, name: call.name, arguments: input }));
    const model = this.callModel({ role: "assistant", parts });

    const started = asked.map(({ call, facts, input, id }, place) => {
      const attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": call.name,
        "gen_ai.tool.call.arguments": asText(input),
        ...(id && { "gen_ai.tool.call.id": id }),
      };
      const span = toolSpans ? recording.open(this.span, attributes) : undefined;
      const step = span ? stepKey(span.spanId, "tool", 0) : stepKey(modelSpan, "tool", place);
      recording.link(model, step, "requested");
      recording.use(facts, step, model);
      this.noteTruth(call, step);
      return { call, id, span, step };
    });
    return started.map(({ call, id, span, step }) => {
      const facts: Fact[] = [];
      const response = render(
        typeof call.output === "function" ? this.delegate(call, call.output, step, span) : call.output,
        facts,
      );
      for (const fact of facts) {
        if (call.again && fact.origin && !asked.some((other) => other.facts.includes(fact))) fact.readAgain = step;
        fact.origin ??= step;
      }
      if (span) {
        span.attributes["gen_ai.tool.call.result"] = asText(response);
        recording.close(span);
      }
      this.history.push({ role: "tool", parts: [{ type: "tool_call_response", id, response }] });
      return step;
    });
  }

  finish(): void {
    if (this.span) this.recording.close(this.span);
  }

  private noteTruth({ after = {}, effect, input }: Call, step: string): void {
    for (const kind of ["resource", "lineage", "evidence"] as const) {
      for (const cause of after[kind] ?? []) this.recording.link(cause, step, kind);
    }
    for (const [key, value] of Object.entries(effect ? input : {})) {
      if (value instanceof Fact && value.type !== "passage")
        this.recording.argumentsOfEffects.push({ step, path: `/${key}`, madeUp: value.madeUp });
    }
  }

  private delegate(call: Call, work: (helper: Agent) => Text, step: string, span?: TraceRecord): Text {
    if (!span) throw new Error("A sub-agent needs a tool span to stand under.");
    const helper = new Agent(this.recording, "Do the task that you are given, and report briefly.", { span, step });
    helper.hear(asText(render(call.input.task, [])));
    const answer = helper.say(work(helper));
    helper.finish();
    this.answers.push(helper.lastReply);
    return answer;
  }

  private callModel(reply: JsonObject): string {
    const { recording } = this;
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.input.messages": JSON.stringify([message("system", this.instructions), ...this.history]),
      "gen_ai.output.messages": JSON.stringify([reply]),
    };
    recording.close(recording.open(this.span, attributes, this.nextModel));
    const step = stepKey(this.nextModel, "model", 0);
    recording.link(this.request, step, "prompted");
    for (const answer of this.answers.splice(0)) recording.link(answer, step, "value", "answer");
    this.history.push(reply);
    this.nextModel = recording.nextSpanId();
    return step;
  }
}
