// The ways in which providers differ, each played by a real one. test/browser/sign-on.test.ts has the whole journey.
import { expect, onTestFinished, test } from "vitest";
import { providerOf } from "../server/src/access/sign-on.ts";
import { CLIENT_SECRET, startIdentityProvider, visitProvider } from "./support/identity-provider.ts";

const publicUrl = "https://headwater.example.test";
const redirect_uris = [`${publicUrl}/auth/callback`];
const accounts = { kim: { name: "Kim", email: "kim@example.com", email_verified: true, groups: ["platform"] } };

/** `signIn` gives who the person is, or why that failed. */
async function start(settings = {}, options = {}) {
  const rig = await startIdentityProvider({ publicUrl, accounts, rules: [], settings });
  onTestFinished(rig.stop);
  const client = { issuer: rig.url, clientId: "headwater", clientSecret: CLIENT_SECRET, groupsClaim: "groups" };
  const { begin, finish, explain } = providerOf({ ...client, ...options });
  async function journey() {
    const { url, attempt } = await begin(redirect_uris[0], false);
    return finish((await visitProvider(url, "kim")).url, attempt);
  }
  return { rig, signIn: () => journey().catch(explain) };
}

const KIM = { subject: "kim", name: "Kim", email: "kim@example.com", groups: ["platform"] };
const publicClient = { client_id: "headwater", token_endpoint_auth_method: "none", redirect_uris };

test.each([
  [
    "groups in the token, and no userinfo",
    { features: { devInteractions: { enabled: false }, userinfo: { enabled: false } } },
    {},
    KIM,
  ],
  [
    "no groups, and no such scope",
    { claims: { email: ["email", "email_verified"] } },
    {},
    { ...KIM, name: KIM.email, groups: [] },
  ],
  ["the secret only in a Basic header", { clientAuthMethods: ["client_secret_basic"] }, {}, KIM],
  ["a client with no secret", { clients: [publicClient] }, { clientSecret: undefined }, KIM],
  [
    "another secret",
    {},
    { clientSecret: "wrong" },
    { failure: "rejected", reason: expect.stringContaining("invalid_client") },
  ],
])("a provider with %s", async (_, settings, options, outcome) => {
  expect(await (await start(settings, options)).signIn()).toMatchObject(outcome);
});

test("a provider that is down is asked again once it is back", async () => {
  const { rig, signIn } = await start();
  rig.pause();
  expect(await signIn()).toMatchObject({ failure: "unreachable" });
  await rig.resume();
  expect(await signIn()).toMatchObject(KIM);
});
