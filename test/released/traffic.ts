// What the fixtures' runs say.
import { otlpRequest, otlpSpan, toolSpan } from "../support/spans.ts";

export const PERSON = "marisol quenneville";

/** A payment is made twice, which is a finding. It has a value of each type, a span event, a link and a log record. */
export function payingRun(runId, payee = "Nørd & Söhne 𝄞") {
  const root = otlpSpan({ seconds: 9, attributes: { "headwater.kind": "run", "headwater.run.id": runId } });
  const { traceId, spanId } = root;
  const under = (at, rest = {}) => ({ traceId, parentSpanId: spanId, at, ...rest });
  const invoice = { invoice: "INV-20931", payee, amount: 412.5 };
  const values = Object.entries({
    flag: { boolValue: true },
    ratio: { doubleValue: 1e-7 },
    large: { intValue: "9007199254740993" },
    bytes: { bytesValue: "AP8=" },
    list: { arrayValue: { values: [{ stringValue: 'a\t"b"\\\n\0' }, { intValue: 2 }] } },
    map: { kvlistValue: { values: [{ key: "é", value: { stringValue: "" } }] } },
  }).map(([key, value]) => ({ key, value }));
  root.attributes.push(...values);
  const events = [{ name: "bounced", timeUnixNano: "1700000006500000000", attributes: values }];
  const spans = [
    root,
    toolSpan("find_invoice", { month: "March" }, invoice, under(1)),
    ...[2, 4].map((at) => toolSpan("send_payment", invoice, "paid", under(at))),
    toolSpan("get_address", {}, "", under(6, { events, links: [{ traceId, spanId }], attributes: { payee } })),
  ];
  const log = { traceId, spanId, timeUnixNano: "1700000007000000000", severityNumber: 13 };
  const logRecords = [{ ...log, body: { stringValue: `No address for ${payee}.` } }];
  return JSON.stringify({ ...JSON.parse(otlpRequest(spans)), resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
}

export async function send(client, request) {
  const headers = { "content-type": "application/json" };
  const signals = JSON.parse(request).resourceLogs ? ["traces", "logs"] : ["traces"];
  for (const signal of signals) await client.json(`/v1/${signal}`, { method: "POST", headers, body: request });
}
