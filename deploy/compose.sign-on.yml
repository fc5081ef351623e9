# Single sign-on: docker compose -f docker-compose.yml -f deploy/compose.sign-on.yml up
# Put these variables in .env, beside the other secrets, and the roles in roles.yaml, beside docker-compose.yml.
services:
  headwater:
    environment:
      HEADWATER_OIDC_ISSUER: ${HEADWATER_OIDC_ISSUER:?give the address of the identity provider}
      HEADWATER_OIDC_CLIENT_ID: ${HEADWATER_OIDC_CLIENT_ID:?give the id that the provider gave this application}
      HEADWATER_OIDC_CLIENT_SECRET: ${HEADWATER_OIDC_CLIENT_SECRET:-}
      HEADWATER_OIDC_GROUPS_CLAIM: ${HEADWATER_OIDC_GROUPS_CLAIM:-groups}
      HEADWATER_OIDC_SESSION_HOURS: ${HEADWATER_OIDC_SESSION_HOURS:-12}
      # With no value here, it is passed on only if it is set.
      HEADWATER_OIDC_SCOPES:
      HEADWATER_OIDC_ROLES: /etc/headwater/roles.yaml
    volumes:
      - type: bind
        source: ./roles.yaml
        target: /etc/headwater/roles.yaml
        read_only: true
        bind: { create_host_path: false }
