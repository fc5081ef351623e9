image:
  # Required. No image is published: build deploy/Dockerfile, and push it to your registry.
  repository: ""
  # By default, the chart's appVersion.
  tag: ""
  pullSecrets: []

# Required, as host:port,host:port.
kafkaBrokers: ""
# Required. The server's HTTP address.
clickhouseUrl: ""

# Required. A Secret of yours with HEADWATER_SECRET and, as needed, HEADWATER_ADMIN_KEY,
# HEADWATER_CLICKHOUSE_PASSWORD, HEADWATER_KAFKA_PASSWORD and HEADWATER_OIDC_CLIENT_SECRET.
secretName: ""
# A Secret of yours whose keys become files in /etc/headwater: certificates, a policy, alert rules.
filesSecretName: ""

# Single sign-on by OpenID Connect, which only the API pods need. It is on once there is an issuer, and needs an ingress
# with TLS or HEADWATER_PUBLIC_URL. Register PUBLIC_URL/auth/callback with the provider, and put the client's secret in
# the Secret above. A change of the roles restarts the API pods, and holds for the sessions in force.
oidc:
  issuer: ""
  clientId: ""
  groupsClaim: groups
  # By default openid, profile and email, and groups if the provider offers it.
  scopes: []
  sessionHours: 12
  roles: []
#    - { group: platform, role: admin }
#    - { group: support, project: shop, role: reviewer }

# Any other variable that `headwater serve --help` lists, for every role. Quote the values.
settings: {}
#  HEADWATER_KAFKA_REPLICAS: "3"
#  HEADWATER_KAFKA_USER: "headwater"
#  HEADWATER_KAFKA_CA: "/etc/headwater/kafka-ca.pem"
# An RFC 3161 authority that time-stamps the audit log. The analyzers send it only hashes. If it wants a user and a
# password, put HEADWATER_TSA_CREDENTIALS in the Secret.
#  HEADWATER_TSA_URL: "https://tsa.example.com/tsr"
#  HEADWATER_TSA_CERT: "/etc/headwater/tsa-root.pem"

# Writers or analyzers beyond the topics' partitions, 12 by default, stand idle.
roles:
  collector:
    replicas: 2
    resources:
      requests: { cpu: 250m, memory: 512Mi }
  writer:
    replicas: 2
    resources:
      requests: { cpu: 250m, memory: 512Mi }
  analyzer:
    replicas: 2
    resources:
      requests: { cpu: 500m, memory: 1Gi }
  api:
    replicas: 2
    resources:
      requests: { cpu: 250m, memory: 1Gi }

# One host for both: /v1 goes to the collectors, and the rest to the API.
ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecretName: ""
  annotations: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
