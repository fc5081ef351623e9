import { ATTR, GEN_AI } from "@headwater/model";

const LOOPS_A_ROUND = 12;
const DAY_MS = 86_400_000;

/**
 * OTLP/JSON spans of a run that fails at its end, after rounds of model and tool calls. Each tool call uses the
 * result of the one before, so the failure's causes reach back to the start: the worst case for a slice.
 */
export function longRun(events: number): object[] {
  const traceId = events.toString(16).padStart(32, "b");
  const spans: object[] = [];
  const idOf = (number: number): string => number.toString(16).padStart(16, "0");
  let clockMs = 1_750_000_000_000;
  function add(name: string, ms: number, attributes: Record<string, string>, error?: string): void {
    spans.push({
      traceId,
      spanId: idOf(spans.length + 2),
      parentSpanId: idOf(1),
      name,
      startTimeUnixNano: `${clockMs}000000`,
      endTimeUnixNano: `${clockMs + ms}000000`,
      attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
      status: error ? { code: 2, message: error } : {},
    });
    clockMs += ms + 1;
  }
  function call(name: string, at: number, error?: string): void {
    const attributes = {
      [GEN_AI.operation]: "execute_tool",
      [GEN_AI.toolName]: name,
      [GEN_AI.toolArguments]: JSON.stringify({ order: `ORD-${100_000 + at}` }),
      [GEN_AI.toolResult]: error ?? JSON.stringify({ next: `ORD-${100_001 + at}` }),
    };
    add(name, 200, attributes, error);
  }

  const startMs = clockMs;
  let loop = 0;
  for (; spans.length < events - 2; loop++) {
    if (loop % LOOPS_A_ROUND === 0) add("request", 0, { [ATTR.kind]: "input", [ATTR.input]: "Check the next orders." });
    if (loop % 10_000 === 9_999) add("wait for stock", 3 * DAY_MS, { [ATTR.kind]: "wait" });
    add("chat", 600, { [ATTR.kind]: "model", [ATTR.output]: "On to the next order." });
    call(loop % 500 === 499 ? "update_order" : "get_order", loop);
  }
  call("refund_order", loop, "The order is locked");
  const root = {
    traceId,
    spanId: idOf(1),
    name: "long run",
    startTimeUnixNano: `${startMs}000000`,
    endTimeUnixNano: `${clockMs}000000`,
    attributes: [{ key: ATTR.kind, value: { stringValue: "run" } }],
    status: { code: 2, message: "The order is locked" },
  };
  return [...spans, root];
}
