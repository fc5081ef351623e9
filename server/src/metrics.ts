import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

export interface Metrics {
  registry: Registry;
  records: Counter<"result">;
  requests: Histogram<"method" | "route" | "status">;
  analyses: Counter<"result">;
  questions: Counter<"cache">;
  alerts: Counter<"result">;
}

export function createMetrics(readings: { queuedBytes(): number; analysisLagMs(): number }): Metrics {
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
  gauge("headwater_write_queue_bytes", "Bytes that wait to be written.", readings.queuedBytes);
  gauge(
    "headwater_analysis_lag_seconds",
    "Age of the oldest change that the run list lacks.",
    () => readings.analysisLagMs() / 1000,
  );

  const counter = <Label extends string>(name: string, help: string, label: Label): Counter<Label> =>
    new Counter({ name, help, labelNames: [label], registers });
  return {
    registry,
    records: counter("headwater_records_total", "Records that the store accepted or refused.", "result"),
    analyses: counter("headwater_analyses_total", "Background analyses of runs.", "result"),
    alerts: counter("headwater_alerts_total", "Tries to post an alert.", "result"),
    questions: counter(
      "headwater_questions_total",
      "Questions about runs, by whether an analysis was reused.",
      "cache",
    ),
    requests: new Histogram({
      name: "headwater_http_request_duration_seconds",
      help: "Time taken to answer HTTP requests.",
      labelNames: ["method", "route", "status"],
      registers,
    }),
  };
}
