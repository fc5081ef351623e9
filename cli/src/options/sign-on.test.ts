import { Command } from "commander";
import { expect, test } from "vitest";
import { signOnOf, signOnOptions } from "./sign-on.ts";

const FLAGS = {
  oidcIssuer: "https://sso.example.test/",
  oidcClientId: "a",
  oidcRoles: "roles.yaml",
  publicUrl: "https://example.test",
};

test.each([
  [{ oidcClientId: undefined, publicUrl: undefined }, "also needs --oidc-client-id and --public-url"],
  [{ auth: "off" }, "anyone is an admin"],
  [{ oidcIssuer: "http://localhost.example.test/" }, "--oidc-issuer must begin with https://"],
  [{ publicUrl: "http://example.test" }, "--public-url must begin with https://"],
])("single sign-on with %j is refused", async (changes, words) => {
  await expect(signOnOf({ ...FLAGS, ...changes })).rejects.toThrow(words);
});

test.each([
  ["--oidc-issuer", "https://sso.example.test/o/app/", { oidcIssuer: "https://sso.example.test/o/app/" }],
  [
    "--oidc-issuer",
    "https://sso.example.test/a/.well-known/openid-configuration",
    { oidcIssuer: "https://sso.example.test/a" },
  ],
  ["--oidc-scopes", "email, roles openid", { oidcScopes: "openid email roles" }],
])("%s %s", (flag, value, read) => {
  const command = signOnOptions().reduce((all, option) => all.addOption(option), new Command());
  expect(command.parse([flag, value], { from: "user" }).opts()).toMatchObject(read);
});
