{{- with .Values.ingress }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "headwater.name" $ }}
  labels:
    {{- include "headwater.labels" $ | nindent 4 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecretName }}
  tls:
    - { hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecretName }} }
  {{- end }}
  rules:
    - host: {{ required "Set ingress.host." .host | quote }}
      http:
        paths:
          {{- range $path, $role := dict "/v1" "collector" "/" "api" }}
          - path: {{ $path }}
            pathType: Prefix
            backend:
              service:
                name: {{ include "headwater.name" $ }}-{{ $role }}
                port: { name: http }
          {{- end }}
{{- end }}
{{- end }}
