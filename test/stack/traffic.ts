import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { otlpRequest, otlpSpan, toolSpan } from "../support/spans.ts";

/** The same seed gives the same numbers. */
export function seeded(seed) {
  let drawn = 0;
  const hex = (bytes) => createHash("shake256", { outputLength: bytes }).update(`${seed} ${drawn++}`).digest("hex");
  const below = (bound) => Number.parseInt(hex(6), 16) % bound;
  const shuffled = (list) =>
    list
      .map((item) => [hex(6), item])
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([, item]) => item);
  return { hex, below, shuffled };
}

const SPANS_PER_REQUEST = 4;

/**
 * The requests of two runs, of three traces each. Only the roots name the run, and they come last, so each trace is
 * first a run of its own or part of a session. Some runs fail, and some hold a span larger than a Kafka record.
 */
export function chapter(seed, number) {
  const { hex, below, shuffled } = seeded(`${seed} chapter ${number}`);
  const [roots, tools] = [[], []];
  for (const run of [`run-${number}-a`, `run-${number}-b`]) {
    let order = `ORD-${hex(4)}`;
    for (let trace = 0; trace < 3; trace++) {
      const [traceId, parentSpanId, start] = [hex(16), hex(8), 1000 * number + 100 * trace];
      const agent = { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "clerk", "headwater.run.id": run };
      roots.push(otlpSpan({ traceId, spanId: parentSpanId, name: "clerk", at: start, seconds: 99, attributes: agent }));
      for (let step = 1; step <= 7; step++) {
        const next = `ORD-${hex(4)}`;
        const isHuge = number % 6 === 1 && tools.length === 0;
        const status = trace === 2 && step === 7 && below(2) ? { code: 2, message: "Declined." } : {};
        const attributes = trace > 0 ? { "session.id": `session of ${run}` } : {};
        const place = { traceId, spanId: hex(8), parentSpanId, at: start + 2 * step, status, attributes };
        tools.push(toolSpan(`tool_${below(5)}`, { order }, { next, scan: isHuge ? hex(750_000) : "" }, place));
        order = next;
      }
    }
  }
  const spans = [...shuffled(tools), ...shuffled(roots)];
  return Array.from({ length: spans.length / SPANS_PER_REQUEST }, () => spans.splice(0, SPANS_PER_REQUEST));
}

/** Sends chapter after chapter, each request until it is acknowledged and never after: that would hide a loss. */
export function retryingClient(seed, service, everyMs = 200) {
  const waiting = [];
  const underWay = new Set();
  let stopped = false;

  async function deliver(spans) {
    const request = { spans, sentAt: Date.now(), acknowledgedAt: Number.POSITIVE_INFINITY };
    client.requests.push(request);
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: otlpRequest(spans) };
    for (; !stopped; await sleep(200)) {
      const status = await service
        .fetch("/v1/traces", { ...init, signal: AbortSignal.timeout(20_000) })
        .then((response) => response.text().then(() => response.status))
        .catch(() => "no answer");
      if (status === 200) break;
      client.refusals.push(status);
    }
    request.acknowledgedAt = Date.now();
  }

  function sendNext() {
    if (waiting.length === 0) waiting.push(...chapter(seed, client.chapters++));
    const sending = deliver(waiting.shift()).then(() => underWay.delete(sending));
    underWay.add(sending);
    return sending;
  }

  const timer = setInterval(() => underWay.size < 4 && sendNext(), everyMs);
  const client = {
    chapters: 0,
    requests: [],
    refusals: [],
    sendNext,
    acknowledged: () => client.requests.filter((one) => one.acknowledgedAt <= Date.now()).flatMap((one) => one.spans),
    /** Sends the rest of the chapter, and no more. */
    async finish() {
      clearInterval(timer);
      while (waiting.length > 0) await sendNext();
      await Promise.all(underWay);
    },
    stop() {
      clearInterval(timer);
      stopped = true;
    },
  };
  return client;
}
