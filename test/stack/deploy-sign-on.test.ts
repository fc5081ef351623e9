// Single sign-on as the chart and the compose files set it, read by the command's own flags.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { signOnOf, signOnOptions } from "../../cli/src/options/sign-on.ts";
import { scratchFolder } from "../support/process.ts";
import { renderers } from "./manifests.ts";

const folder = scratchFolder();
afterAll(folder.remove);
const render = renderers(folder.path);
const [ISSUER, SITE, SECRET] = [
  "https://sso.example.test/",
  "https://headwater.example",
  "HEADWATER_OIDC_CLIENT_SECRET",
];
const ROLES = [{ group: 'Site "admins"', project: "shop", role: "admin" }];

function signOnFrom(env, rolesText) {
  const given = signOnOptions().filter(({ envVar }) => typeof env[envVar] === "string");
  const names = Object.keys(env).filter((name) => name.includes("OIDC") && name !== SECRET && env[name] !== null);
  expect(given.map(({ envVar }) => envVar).sort()).toEqual(names.sort());
  const oidcRoles = join(folder.path, "roles");
  writeFileSync(oidcRoles, rolesText);
  const flags = given.map((option) => [option.attributeName(), option.parseArg(env[option.envVar])]);
  return signOnOf({ ...Object.fromEntries(flags), publicUrl: env.HEADWATER_PUBLIC_URL, oidcRoles });
}

test("the chart gives it to the API alone, with the secret from the Secret, and restarts it for new roles", async () => {
  const base =
    "image.repository=headwater,secretName=ours,kafkaBrokers=kafka:9092,clickhouseUrl=http://clickhouse:8123";
  const ingress = "ingress.enabled=true,ingress.host=headwater.example,ingress.tlsSecretName=certificate";
  const chart = (changes = {}) => {
    const oidc = { issuer: ISSUER, clientId: "0123", scopes: ["email", "roles"], roles: ROLES, ...changes };
    return render.chart(["--set", `${base},${ingress}`, "--set-json", `oidc=${JSON.stringify(oidc)}`]);
  };
  const signingOn = (objects) => objects.filter((object) => JSON.stringify(object).includes("OIDC"));
  const objects = await chart();
  const [{ spec }, ...others] = signingOn(objects);
  const [{ args, env, volumeMounts }] = spec.template.spec.containers;
  expect([args.at(-1), others]).toEqual(["api", []]);
  expect(env.find(({ name }) => name === SECRET).valueFrom.secretKeyRef).toMatchObject({ name: "ours", key: SECRET });

  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  const mount = volumeMounts.find(({ mountPath }) => variables.HEADWATER_OIDC_ROLES.startsWith(`${mountPath}/`));
  const { configMap } = spec.template.spec.volumes.find(({ name }) => name === mount.name);
  const { data } = objects.find(({ metadata }) => metadata.name === configMap.name);
  const read = await signOnFrom(variables, data[variables.HEADWATER_OIDC_ROLES.split("/").at(-1)]);
  expect(read).toMatchObject({
    issuer: ISSUER,
    clientId: "0123",
    scopes: "openid email roles",
    rules: ROLES,
    publicUrl: SITE,
  });

  const [changed] = signingOn(await chart({ roles: [{ group: "other", role: "viewer" }] }));
  expect(changed.spec.template.metadata).not.toEqual(spec.template.metadata);
  expect(signingOn(await chart({ issuer: "" }))).toEqual([]);
  await expect(chart({ roles: [] })).rejects.toThrow("Set oidc.roles");
  await expect(chart({ clientSecret: "in the open" })).rejects.toThrow("clientSecret");
});

test("the second compose file gives it to the service in front alone", async () => {
  const { services } = await render.compose({
    ...{ HEADWATER_SECRET: "a", HEADWATER_ADMIN_KEY: "b", CLICKHOUSE_PASSWORD: "c", [SECRET]: "d" },
    ...{ HEADWATER_OIDC_ISSUER: ISSUER, HEADWATER_OIDC_CLIENT_ID: "headwater", HEADWATER_PUBLIC_URL: SITE },
    COMPOSE_FILE: "docker-compose.yml:deploy/compose.sign-on.yml",
  });
  expect(Object.keys(services).filter((name) => SECRET in services[name].environment)).toEqual(["headwater"]);
  const { environment, volumes } = services.headwater;
  expect(volumes).toMatchObject([{ target: environment.HEADWATER_OIDC_ROLES, read_only: true }]);
  const read = await signOnFrom(environment, JSON.stringify(ROLES));
  expect(read).toMatchObject({ issuer: ISSUER, groupsClaim: "groups", scopes: undefined, publicUrl: SITE });
});
