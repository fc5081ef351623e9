{{- range $role := list "collector" "api" }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "headwater.name" $ }}-{{ $role }}
  labels:
    {{- include "headwater.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
spec:
  selector:
    {{- include "headwater.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
  ports:
    - { name: http, port: 4318, targetPort: http }
    {{- if eq $role "collector" }}
    - { name: grpc, port: 4317, targetPort: grpc, appProtocol: kubernetes.io/h2c }
    {{- end }}
{{- end }}
