import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

export interface Metrics {
  registry: Registry;
  records: Counter<"result">;
  overloads: Counter<"reason">;
  sealing: Counter<"result">;
  timeStamps: Counter<"result">;
  written: Counter;
  deadLetters: Counter;
  requests: Histogram<"method" | "route" | "status">;
  analyses: Counter<"result">;
  questions: Counter<"cache">;
  alerts: Counter<"result">;
  judgeReviews: Counter<"result">;
  judgeClaims: Counter<"result">;
  judgeTokens: Counter<"kind">;
}

interface Readings {
  queuedBytes(): number;
  requestBytes(): number;
  analysisLagMs(): number;
  consumerLags(): Promise<{ topic: string; messages?: number }[]>;
}

export function createMetrics(readings: Readings): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });

  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge("headwater_request_bytes_in_flight", "Bytes of requests not yet answered.", readings.requestBytes);
  gauge("headwater_write_queue_bytes", "Bytes that wait to be written.", readings.queuedBytes);
  gauge(
    "headwater_analysis_lag_seconds",
    "Age of the oldest change that the run list lacks.",
    () => readings.analysisLagMs() / 1000,
  );
  new Gauge({
    name: "headwater_consumer_lag_messages",
    help: "Kafka messages in this process's partitions that are not yet committed.",
    labelNames: ["topic"],
    registers,
    async collect() {
      const lags = await readings.consumerLags();
      this.reset();
      for (const { topic, messages } of lags) if (messages !== undefined) this.set({ topic }, messages);
    },
  });

  const counter = (name: string, help: string): Counter => new Counter({ name, help, registers });
  /** Each series starts at 0, because Prometheus sees no increase in one that first appears as 1. */
  const counterBy = <Label extends string>(name: string, help: string, label: Label, values: string[]) => {
    const made = new Counter({ name, help, labelNames: [label], registers });
    for (const value of values) made.labels(value).inc(0);
    return made;
  };
  return {
    registry,
    records: counterBy("headwater_records_total", "Records that were made durable, or refused for now.", "result", [
      "accepted",
      "refused",
    ]),
    overloads: counterBy("headwater_overload_refusals_total", "Requests refused for want of room.", "reason", [
      "bytes",
      "stalled",
      "questions",
    ]),
    sealing: counterBy(
      "headwater_sealing_total",
      "Changed traces that the sealer saw to, and its refusals.",
      "result",
      ["sealed-trace", "refused-record", "stuck"],
    ),
    timeStamps: counterBy("headwater_time_stamps_total", "Tries to have the audit log time-stamped.", "result", [
      "stamped",
      "failed",
    ]),
    written: counter("headwater_written_records_total", "Records that a writer took from Kafka to the store."),
    deadLetters: counter("headwater_dead_letters_total", "Kafka messages that could not be stored."),
    analyses: counterBy("headwater_analyses_total", "Background analyses of runs.", "result", ["ok", "failed"]),
    alerts: counterBy("headwater_alerts_total", "Tries to post an alert.", "result", ["sent", "retried", "abandoned"]),
    judgeReviews: counterBy("headwater_judge_reviews_total", "Tries to have the judge review a run.", "result", [
      "ok",
      "failed",
      "over-budget",
    ]),
    judgeClaims: counterBy(
      "headwater_judge_claims_total",
      "The judge's claims, by whether their quotes were found.",
      "result",
      ["kept", "dropped"],
    ),
    judgeTokens: counterBy("headwater_judge_tokens_total", "Tokens spent on the judge.", "kind", ["input", "output"]),
    questions: counterBy(
      "headwater_questions_total",
      "Questions about runs, by whether an analysis was reused.",
      "cache",
      ["hit", "miss"],
    ),
    requests: new Histogram({
      name: "headwater_http_request_duration_seconds",
      help: "Time taken to answer HTTP requests.",
      labelNames: ["method", "route", "status"],
      registers,
    }),
  };
}
