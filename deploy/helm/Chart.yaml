apiVersion: v2
name: headwater
description: Records what AI agents do and explains what caused what. It needs Kafka and ClickHouse.
version: 0.1.0
appVersion: 0.1.0
