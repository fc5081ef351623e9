# An OpenTelemetry Collector in front of Headwater: otelcol-contrib --config deploy/otel-collector.yaml
# Add no sampler. A run with steps missing cannot be explained.
# Add no batch processor, and keep wait_for_result. Otherwise an agent is told "stored" of spans that may yet be dropped.
receivers:
  otlp:
    protocols:
      # Not the usual ports, which Headwater may have on this machine. Both take 256 MiB, to be split below.
      grpc: { endpoint: "127.0.0.1:14317", max_recv_msg_size_mib: 256 }
      http: { endpoint: "127.0.0.1:14318", max_request_body_size: 268435456 }

exporters:
  otlp_http:
    endpoint: ${env:HEADWATER_URL:-http://127.0.0.1:4318}
    headers: &headers # Headwater takes an empty token for no key.
      authorization: Bearer ${env:HEADWATER_API_KEY:-}
    # Short, so that the agent hears of a failure before it stops waiting, and tries again itself.
    retry_on_failure: &retry { initial_interval: 500ms, max_interval: 2s, max_elapsed_time: 5s }
    sending_queue: &queue
      wait_for_result: true
      # With no least size it only splits, so one agent's bad request fails no other's.
      batch:
        sizer: bytes
        min_size: 0
        max_size: ${env:HEADWATER_MAX_REQUEST_BYTES:-67108864}

  otlp_grpc:
    endpoint: ${env:HEADWATER_GRPC:-127.0.0.1:4317}
    # Headwater's gRPC port has no TLS. Take this line out if a proxy in front of it has.
    tls: { insecure: true }
    # As long as over HTTP. Headwater answers only once the spans are on disk.
    timeout: 30s
    headers: *headers
    retry_on_failure: *retry
    sending_queue: *queue

  # For a writer that has --kafka-otlp-topics otlp_spans=default,otlp_logs=default
  kafka:
    brokers: ["${env:KAFKA_BROKER:-127.0.0.1:9092}"]
    traces: { topic: otlp_spans, encoding: otlp_proto }
    logs: { topic: otlp_logs, encoding: otlp_proto }
    partition_traces_by_id: true
    # For larger spans, raise the topics' max.message.bytes, this limit, and max_size, which must stay a little under it.
    producer: { required_acks: -1, compression: lz4, max_message_bytes: 1000000 }
    retry_on_failure: *retry
    sending_queue:
      wait_for_result: true
      batch: { sizer: bytes, min_size: 0, max_size: 990000 }

service:
  pipelines:
    # To use gRPC or Kafka, put otlp_grpc or kafka in the place of otlp_http.
    traces: { receivers: [otlp], exporters: [otlp_http] }
    logs: { receivers: [otlp], exporters: [otlp_http] }
