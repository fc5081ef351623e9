<!-- For config.d/. As it comes, ClickHouse keeps its own logs for ever, and they can outgrow the data. -->
<clickhouse>
  <logger>
    <level>warning</level>
    <size>50M</size>
    <count>3</count>
  </logger>

  <query_log><ttl>event_date + INTERVAL 3 DAY</ttl></query_log>
  <part_log><ttl>event_date + INTERVAL 3 DAY</ttl></part_log>
  <error_log><ttl>event_date + INTERVAL 3 DAY</ttl></error_log>

  <aggregated_zookeeper_log remove="1"/>
  <asynchronous_insert_log remove="1"/>
  <asynchronous_metric_log remove="1"/>
  <background_schedule_pool_log remove="1"/>
  <blob_storage_log remove="1"/>
  <histogram_metric_log remove="1"/>
  <metric_log remove="1"/>
  <opentelemetry_span_log remove="1"/>
  <processors_profile_log remove="1"/>
  <query_metric_log remove="1"/>
  <query_thread_log remove="1"/>
  <query_views_log remove="1"/>
  <text_log remove="1"/>
  <trace_log remove="1"/>
</clickhouse>
