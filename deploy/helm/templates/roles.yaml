{{- if (.Values.oidc | default dict).issuer }}
{{- if not .Values.oidc.roles }}{{ fail "Set oidc.roles, or nobody who signs in has a role." }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "headwater.name" . }}-roles
  labels:
    {{- include "headwater.labels" . | nindent 4 }}
data:
  roles.json: {{ toJson .Values.oidc.roles | quote }}
{{- end }}
