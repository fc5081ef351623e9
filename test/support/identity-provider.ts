// A certified OpenID provider on loopback, whose sign-in page is one link for each account.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import Provider from "oidc-provider";
import { scratchFolder } from "./process.ts";

export const CLIENT_SECRET = "a client's secret, with + and % in it";

/** `accounts` gives each subject's claims. `rules` are the roles file's. With `tls`, a certificate's paths, it speaks https. */
export async function startIdentityProvider({ publicUrl, accounts, rules, tls = undefined, settings = {} }) {
  const server = tls ? createTlsServer({ cert: readFileSync(tls.cert), key: readFileSync(tls.key) }) : createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const url = `${tls ? "https" : "http"}://127.0.0.1:${port}`;
  const folder = scratchFolder();
  const signingKey = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

  const rig = {
    url,
    /** A test may change these: a code's life, what the provider is asked, and where it sends the browser back to. */
    codeSeconds: 600,
    onRequest: (_query) => {},
    onReturn: async (_url) => {},
    isLive: async (code) => (await provider.AuthorizationCode.find(code)) !== undefined,
    /** What `serve` needs, with these rules. */
    env(given = rules) {
      const file = join(folder.path, given === rules ? "roles.json" : "other-roles.json");
      writeFileSync(file, JSON.stringify(given));
      return {
        HEADWATER_PUBLIC_URL: publicUrl,
        HEADWATER_OIDC_ISSUER: url,
        HEADWATER_OIDC_CLIENT_ID: "headwater",
        HEADWATER_OIDC_CLIENT_SECRET: CLIENT_SECRET,
        HEADWATER_OIDC_ROLES: file,
      };
    },
    pause: () => server.close().closeAllConnections(),
    resume: () => once(server.listen(port, "127.0.0.1"), "listening"),
    stop() {
      rig.pause();
      folder.remove();
    },
  };

  const provider = new Provider(url, {
    clients: [{ client_id: "headwater", client_secret: CLIENT_SECRET, redirect_uris: [`${publicUrl}/auth/callback`] }],
    jwks: { keys: [signingKey] },
    cookies: { keys: ["for tests"] },
    pkce: { required: () => true },
    clockTolerance: 0,
    features: { devInteractions: { enabled: false } },
    claims: { profile: ["name"], email: ["email", "email_verified"], groups: ["groups"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    ttl: {
      ...Object.fromEntries(["AccessToken", "IdToken", "Interaction", "Session", "Grant"].map((kind) => [kind, 3600])),
      AuthorizationCode: () => rig.codeSeconds,
    },
    ...settings,
  });
  provider.use(async (context, next) => {
    if (context.path === "/auth") {
      const query = new URLSearchParams(context.querystring);
      rig.onRequest(query);
      context.querystring = `${query}`;
    }
    await next();
    if (!context.response.get("location")?.startsWith(publicUrl)) return;
    const back = new URL(context.response.get("location"));
    await rig.onReturn(back);
    context.set("location", back.href);
  });

  const handle = provider.callback();
  server.on("request", async (req, res) => {
    if (!req.url.startsWith("/interaction/")) return handle(req, res);
    const accountId = new URL(req.url, url).searchParams.get("as");
    if (!accountId) {
      const links = [...Object.keys(accounts), "Cancel"].map((name) => `<p><a href="?as=${name}">${name}</a>`);
      return res.setHeader("content-type", "text/html").end(`<link rel="icon" href="data:,">${links.join("")}`);
    }
    if (accountId === "Cancel") return provider.interactionFinished(req, res, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: "headwater" });
    grant.addOIDCScope((await provider.interactionDetails(req, res)).params.scope);
    await provider.interactionFinished(req, res, { login: { accountId }, consent: { grantId: await grant.save() } });
  });
  return rig;
}

/** Follows the redirects as a browser would, up to the one that leads back. Gives its path, and the cookies for it. */
export async function visitProvider(start, subject) {
  const jar = new Map();
  const cookie = () => [...jar].map((pair) => pair.join("=")).join("; ");
  let url = new URL(start);
  while (url.pathname !== "/auth/callback") {
    if (url.pathname.startsWith("/interaction/")) url.searchParams.set("as", subject);
    const reply = await fetch(url, { redirect: "manual", headers: { cookie: cookie() } });
    for (const line of reply.headers.getSetCookie()) jar.set(...line.split(";")[0].split(/=(.*)/, 2));
    const next = reply.headers.get("location");
    if (!next || next.includes("sign-in-failed")) throw new Error(`${url} gave ${reply.status}: ${await reply.text()}`);
    url = new URL(next, url);
  }
  return { url, cookie: cookie() };
}

/** Signs a person in with no browser, and gives the session's cookie. */
export async function signOn(service, subject) {
  const { url, cookie } = await visitProvider(`${service.url}/auth/sign-in`, subject);
  const reply = await service.fetch(url.pathname + url.search, { redirect: "manual", headers: { cookie } });
  const session = reply.headers.getSetCookie().find((line) => line.includes("=person_"));
  if (!session) throw new Error(`The sign-in failed: ${service.stderr()}`);
  return session.split(";")[0];
}
