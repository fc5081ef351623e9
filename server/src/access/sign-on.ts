// Single sign-on by OpenID Connect: the code flow, with PKCE, a state and a nonce.
import type { Identity, RoleRule, SignOnFailure } from "@headwater/model";
import { LRUCache } from "lru-cache";
import * as oidc from "openid-client";
import { groupsIn, identityIn } from "./claims.ts";

export interface SignOnOptions {
  issuer: string;
  clientId: string;
  /** Absent for a public client. */
  clientSecret?: string;
  /** By default, `openid profile email`, and `groups` if the provider offers it. */
  scopes?: string;
  groupsClaim: string;
  rules: RoleRule[];
  sessionMs: number;
  /** The provider sends people back here, whatever a request's headers say. */
  publicUrl: string;
}

/** What the browser keeps while it is away at the provider. */
interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

/** The provider is asked nothing before somebody signs in, so nothing else depends on it. */
export interface Provider {
  /** `anew` has the provider ask who it is, even if it knows. */
  begin(redirectUri: string, anew: boolean): Promise<{ url: string; attempt: Attempt }>;
  finish(callback: URL, attempt: Attempt): Promise<Identity>;
  /** What to tell the person of an error from either, and what to log. Neither holds a code or a token. */
  explain(error: unknown): { failure: SignOnFailure; reason: string };
}

const TIMEOUT_SECONDS = 10;
/** Anyone can begin a sign-in, and that must not be a way to flood the provider. */
const DISCOVERY_MS = 60_000;

export function providerOf(options: SignOnOptions): Provider {
  const { issuer, clientId, clientSecret, groupsClaim } = options;
  const discovered = new LRUCache({ max: 1, ttl: DISCOVERY_MS, fetchMethod: discover });
  const configuration = (): Promise<oidc.Configuration> => discovered.forceFetch(issuer);

  function discover(): Promise<oidc.Configuration> {
    // The flag takes plain HTTP only on loopback.
    const execute = [
      oidc.enableNonRepudiationChecks,
      ...(issuer.startsWith("http:") ? [oidc.allowInsecureRequests] : []),
    ];
    const auth = clientSecret ? secretAuth(clientSecret) : oidc.None();
    return oidc.discovery(new URL(issuer), clientId, undefined, auth, { execute, timeout: TIMEOUT_SECONDS });
  }

  return {
    async begin(redirectUri, anew) {
      const config = await configuration();
      const attempt = { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
      // Okta and Dex give groups only under this scope. Google and Entra refuse it.
      const offersGroups = config.serverMetadata().scopes_supported?.includes("groups");
      const url = oidc.buildAuthorizationUrl(config, {
        redirect_uri: redirectUri,
        scope: options.scopes ?? `openid profile email${offersGroups ? " groups" : ""}`,
        state: attempt.state,
        nonce: attempt.nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(attempt.verifier),
        code_challenge_method: "S256",
        ...(anew && { prompt: "login" }),
      });
      return { url: url.href, attempt };
    },

    async finish(callback, { state, nonce, verifier }) {
      const config = await configuration();
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier, idTokenExpected: true };
      const tokens = await oidc.authorizationCodeGrant(config, callback, checks);
      const token = tokens.claims() as oidc.IDToken;
      const isComplete = groupsIn(token, groupsClaim) && token.name && token.email_verified !== undefined;
      const asks = !isComplete && config.serverMetadata().userinfo_endpoint;
      const userinfo = asks
        ? await oidc.fetchUserInfo(config, tokens.access_token, token.sub).catch((error) => {
            // Without the groups, the person would be let in with less than their role, and not be told why.
            if (!groupsIn(token, groupsClaim)) throw error;
          })
        : undefined;
      return identityIn(token, userinfo ?? {}, groupsClaim);
    },

    explain,
  };
}

/** Providers differ in how they decode a secret in a Basic header, so that serves only where nothing else does. */
function secretAuth(secret: string): oidc.ClientAuth {
  return (server, ...request) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
    return (takesPost ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...request);
  };
}

function explain(error: unknown): { failure: SignOnFailure; reason: string } {
  if (error instanceof oidc.AuthorizationResponseError || error instanceof oidc.ResponseBodyError) {
    const failure = error.error === "access_denied" ? "denied" : error.error === "invalid_grant" ? "stale" : "rejected";
    return { failure, reason: `${error.error}: ${error.error_description ?? "no description"}` };
  }
  const { message, cause, code } = error as Error & { code?: string };
  const status = cause instanceof Response ? cause.status : 0;
  const isDown = message === "fetch failed" || code === "OAUTH_TIMEOUT" || status >= 500;
  const detail = status ? `status ${status}` : cause instanceof Error ? cause.message : undefined;
  return { failure: isDown ? "unreachable" : "rejected", reason: detail ? `${message}: ${detail}` : message };
}
