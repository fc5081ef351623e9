{{- $secretName := required "Set secretName." .Values.secretName }}
{{- range $role, $own := .Values.roles }}
{{- $hasService := has $role (list "collector" "api") }}
{{- $oidc := $.Values.oidc | default dict }}
{{- $signsOn := and (eq $role "api") (not (empty $oidc.issuer)) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "headwater.name" $ }}-{{ $role }}
  labels:
    {{- include "headwater.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
spec:
  replicas: {{ $own.replicas }}
  selector:
    matchLabels:
      {{- include "headwater.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels:
        {{- include "headwater.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $role }}
      annotations:
        {{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" "4318" "prometheus.io/path" "/metrics" }}
        {{- if $signsOn }}
        {{- $_ := set $scrape "checksum/roles" (toJson $oidc.roles | sha256sum) }}
        {{- end }}
        {{- mergeOverwrite $scrape $.Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      # 5 s to leave the Service, 20 s for the requests in flight, and the rest for the last writes.
      terminationGracePeriodSeconds: 50
      # These would add variables that start with HEADWATER_, such as HEADWATER_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      nodeSelector: {{ toJson $.Values.nodeSelector }}
      tolerations: {{ toJson $.Values.tolerations }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $role }}
          image: "{{ required "Set image.repository." $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}"
          args: [serve, --roles, {{ $role }}]
          env:
            {{- range $name, $value := include "headwater.settings" $ | fromJson }}
            - { name: {{ quote $name }}, value: {{ quote $value }} }
            {{- end }}
            {{- $secrets := list "HEADWATER_SECRET" "HEADWATER_CLICKHOUSE_PASSWORD" "HEADWATER_KAFKA_PASSWORD" }}
            {{- if eq $role "analyzer" }}
            {{- $secrets = append $secrets "HEADWATER_TSA_CREDENTIALS" }}
            {{- end }}
            {{- if $signsOn }}
            - { name: HEADWATER_OIDC_ISSUER, value: {{ quote $oidc.issuer }} }
            - { name: HEADWATER_OIDC_CLIENT_ID, value: {{ required "Set oidc.clientId." $oidc.clientId | quote }} }
            - { name: HEADWATER_OIDC_GROUPS_CLAIM, value: {{ $oidc.groupsClaim | default "groups" | quote }} }
            - { name: HEADWATER_OIDC_SESSION_HOURS, value: {{ $oidc.sessionHours | default 12 | quote }} }
            - { name: HEADWATER_OIDC_ROLES, value: /etc/headwater-oidc/roles.json }
            {{- with $oidc.scopes }}
            - { name: HEADWATER_OIDC_SCOPES, value: {{ join "," . | quote }} }
            {{- end }}
            {{- $secrets = append $secrets "HEADWATER_OIDC_CLIENT_SECRET" }}
            {{- end }}
            {{- range ternary (append $secrets "HEADWATER_ADMIN_KEY") $secrets $hasService }}
            - name: {{ . }}
              valueFrom:
                secretKeyRef: { name: {{ quote $secretName }}, key: {{ . }}, optional: {{ ne . "HEADWATER_SECRET" }} }
            {{- end }}
          ports:
            - { name: http, containerPort: 4318 }
            {{- if eq $role "collector" }}
            - { name: grpc, containerPort: 4317 }
            {{- end }}
          # A start may have to migrate the store.
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 10
          {{- if $hasService }}
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
          {{- end }}
          resources: {{ toJson $own.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- if $.Values.filesSecretName }}
            - { name: files, mountPath: /etc/headwater, readOnly: true }
            {{- end }}
            {{- if $signsOn }}
            - { name: roles, mountPath: /etc/headwater-oidc, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- if $signsOn }}
        - name: roles
          configMap: { name: {{ include "headwater.name" $ }}-roles }
        {{- end }}
        {{- with $.Values.filesSecretName }}
        - name: files
          secret: { secretName: {{ quote . }}, defaultMode: 288 } # 0440
        {{- end }}
{{- end }}
