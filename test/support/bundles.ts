import { canonicalJson } from "../../model/src/index.ts";
import { refundRun, toolSpan } from "./spans.ts";

const MARKUP = `</script><img src=x onerror="alert(1)">\u202e$&`;

/** A refund, and then a payment whose values are hard to write the same way twice. */
export function awkwardRun(runId) {
  const spans = refundRun(runId);
  const numbers =
    "[0.1, 1e-7, 0.000001, 1e21, 1.5e300, 5e-324, -0.0, 123456789012345678901234567890, 9007199254740991]";
  const texts = { "\u{1f600}": "é\u2028\u007f\u0000\t", "\ufb33": "half \ud83d a pair", [MARKUP]: MARKUP };
  const input = `{"numbers": ${numbers}, "__proto__": {"a": 1}, ${JSON.stringify(texts).slice(1)}`;
  const [{ traceId, spanId }] = spans;
  return [...spans, toolSpan("send_payment", input, "sent", { traceId, parentSpanId: spanId, at: 5 })];
}

export const withSortedKeys = (json) => canonicalJson(JSON.parse(json));
