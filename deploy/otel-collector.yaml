# An OpenTelemetry Collector in front of Headwater: otelcol-contrib --config deploy/otel-collector.yaml
# Add no sampler. A run with steps missing cannot be explained.
receivers:
  otlp:
    protocols:
      # Not the usual ports, which Headwater may have on this machine.
      grpc: { endpoint: "127.0.0.1:14317", max_recv_msg_size_mib: 64 }
      http: { endpoint: "127.0.0.1:14318" }

exporters:
  otlp_http:
    endpoint: ${env:HEADWATER_URL:-http://127.0.0.1:4318}
    headers:
      authorization: Bearer ${env:HEADWATER_API_KEY}
    retry_on_failure: { max_elapsed_time: 0s }

  # For a writer that has --kafka-otlp-topics otlp_spans=default,otlp_logs=default
  # It drops a message that is over producer.max_message_bytes, a million by default. Raise that with the topic's limit.
  kafka:
    brokers: ["${env:KAFKA_BROKER:-127.0.0.1:9092}"]
    traces: { topic: otlp_spans, encoding: otlp_proto }
    logs: { topic: otlp_logs, encoding: otlp_proto }
    partition_traces_by_id: true
    producer: { required_acks: -1, compression: lz4 }
    retry_on_failure: { max_elapsed_time: 0s }

service:
  pipelines:
    # To go through Kafka, put it in the place of otlp_http.
    traces: { receivers: [otlp], exporters: [otlp_http] }
    logs: { receivers: [otlp], exporters: [otlp_http] }
