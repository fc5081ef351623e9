{{/* Short enough to leave room for a role in a name of 63 characters. */}}
{{- define "headwater.name" -}}
{{- ternary .Release.Name (printf "%s-headwater" .Release.Name) (contains "headwater" .Release.Name) | trunc 53 | trimSuffix "-" -}}
{{- end -}}

{{- define "headwater.selector" -}}
app.kubernetes.io/name: headwater
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "headwater.labels" -}}
{{ include "headwater.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* The variables that are no secret, as a map. The user's own win. */}}
{{- define "headwater.settings" -}}
{{- $settings := dict "HEADWATER_AUTH" "required" -}}
{{- $_ := set $settings "HEADWATER_KAFKA_BROKERS" (required "Set kafkaBrokers." .Values.kafkaBrokers) -}}
{{- $_ = set $settings "HEADWATER_CLICKHOUSE_URL" (required "Set clickhouseUrl." .Values.clickhouseUrl) -}}
{{- with .Values.ingress -}}
{{- if .enabled -}}
{{- $_ = set $settings "HEADWATER_PUBLIC_URL" (printf "%s://%s" (ternary "http" "https" (empty .tlsSecretName)) .host) -}}
{{- end -}}
{{- end -}}
{{- mergeOverwrite $settings .Values.settings | toJson -}}
{{- end -}}
