// Holds what is public to its description in surface/. The Python SDK's part is in test/python.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { FINDING_RULES } from "@headwater/analyzer";
import { RedactionRules } from "@headwater/collector";
import {
  ATTR,
  DETAIL_GROUPS,
  DeclaredKind,
  detailAttribute,
  EdgeKind,
  GEN_AI,
  Policy,
  Relation,
  Role,
  SliceQuery,
  topicsOf,
} from "@headwater/model";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { messageOf } from "../server/src/alerts/message.ts";
import { AlertRule } from "../server/src/alerts/rules.ts";
import { createMetrics } from "../server/src/metrics.ts";
import { HEADWATER } from "./support/process.ts";
import { launch, startService } from "./support/service.ts";
import { complaint, holdTo } from "./surface/compare.ts";
import { folded, requires, schemaFacts, valueFacts, zodFacts } from "./surface/facts.ts";
import { typeFacts } from "./surface/types.ts";

const fromRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const read = (path: string): string => readFileSync(fromRoot(path), "utf8");

test("the library", () => {
  const { exports, bin } = JSON.parse(read("package.json"));
  const facts = typeFacts(fromRoot(exports["."].types), /Options$|Query$|^Policy$/);
  const entries = [
    ...Object.keys(exports).map((path) => `exports ${path}`),
    ...Object.keys(bin).map((name) => `installs ${name}`),
  ];
  const shapes = {
    Usage: "Report.usage",
    Gap: "Report.gaps[]",
    RunEvent: "RunEvent",
    Run: "Report.run",
    RunSummary: "RunSummary",
    StepSummary: "BlastRadius.runs[].consumers[]",
  };
  holdTo("library", [...entries.map((entry) => `package.json ${entry}`), ...folded(facts, shapes)]);
});

test("the TypeScript SDK", () => {
  holdTo("sdk-typescript", typeFacts(fromRoot("sdk/src/index.ts"), /Options$|^(Contract|Resource|Usage)$/));
});

test("commands and flags", async () => {
  const { status, stdout, stderr } = await launch([], {}, fromRoot("test/surface/command-tree.mjs")).ended;
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  holdTo("commands", stdout.trimEnd().split("\n"));
  holdTo("commands-json", typeFacts(fromRoot("test/surface/json-output.ts")));
});

test("variables with no flag", () => {
  const readers = { command: "dist", "TypeScript SDK": "sdk/src", "Python SDK": "sdk/python/src" };
  const READING =
    /(?<=process\.env\.|environ\.get\("|keyIn\(")HEADWATER_\w+|HEADWATER_\w+(?=[\w:, ]* \} = process\.env)/g;
  const sources = (folder: string): string[] =>
    readdirSync(fromRoot(folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /(?<!\.test)\.(js|ts|py)$/.test(name) && !/^(testing|examples|ui|types)\//.test(name))
      .map((name) => read(`${folder}/${name}`));
  holdTo(
    "variables",
    Object.entries(readers).flatMap(([reader, folder]) =>
      sources(folder).flatMap((source) =>
        (source.match(READING) ?? []).map((name) => `${name} is read by the ${reader}`),
      ),
    ),
  );
});

test("routes", async () => {
  const service = await startService();
  onTestFinished(() => service.stop());
  const { paths, components } = await service.json("/api/v1/openapi.json");
  const facts = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, operation]) => routeFacts(`${method.toUpperCase()} ${path}`, operation)),
  );
  const report = "GET /api/v1/runs/{id}/report reply";
  const shapes = {
    Usage: `${report}.usage`,
    Gap: `${report}.gaps[]`,
    Edge: `${report}.edges[]`,
    RunEvent: `${report}.events[]`,
    Run: `${report}.run`,
    Argument: `${report}.effects[].arguments[]`,
    DriftPoint: `${report}.drift.series[]`,
    ExpansionFigures: `${report}.expansion.total`,
    RunSummary: "GET /api/v1/blast-radius reply.runs[].run",
    StepSummary: "GET /api/v1/blast-radius reply.runs[].consumers[]",
    Incident: "GET /api/v1/incidents reply.incidents[]",
  };
  const page = (await service.fetch("/runs/any")).headers.get("content-type")?.split(";")[0];
  holdTo("routes", [
    ...folded(facts, shapes),
    ...schemaFacts("Problem", components.schemas.Problem, false),
    `GET /runs/{id} reply is ${page}`,
  ]);
});

function routeFacts(route: string, { operationId, security, parameters, requestBody, responses }): string[] {
  const query = parameters.filter((parameter) => parameter.in === "query");
  const bodyFacts = (path: string, content: object, isInput: boolean): string[] =>
    Object.entries(content).flatMap(([type, { schema }]) => [
      `${path} is ${type}`,
      ...(schema ? schemaFacts(path, schema, isInput) : []),
    ]);
  return [
    `${route} is named ${operationId}`,
    `${route} needs ${security[0] ? `the scope ${security[0].key}` : "no key"}`,
    requires(
      `${route} query`,
      query.filter(({ required }) => required).map(({ name }) => name),
    ),
    ...parameters.flatMap(({ name, schema, in: where }) => schemaFacts(`${route} ${where}.${name}`, schema, true)),
    ...bodyFacts(`${route} body`, requestBody?.content ?? {}, true),
    ...bodyFacts(`${route} reply`, responses[200].content, false),
  ];
}

test("MCP tools", async () => {
  const client = new Client({ name: "surface", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [HEADWATER, "mcp"] }));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  holdTo(
    "mcp",
    tools.flatMap(({ name, inputSchema }) => schemaFacts(name, inputSchema, true)),
  );
});

test("attributes", () => {
  const choices = {
    [ATTR.kind]: DeclaredKind,
    [ATTR.role]: Role,
    [ATTR.edgeKind]: EdgeKind,
    [ATTR.edgeRelation]: Relation,
  };
  holdTo("attributes", [
    ...Object.values(ATTR),
    ...Object.values(GEN_AI),
    ...Object.entries(choices).flatMap(([name, schema]) => zodFacts(name, schema)),
    ...Object.entries(DETAIL_GROUPS).flatMap(([group, { shape }]) =>
      Object.entries(shape).flatMap(([field, schema]) => zodFacts(detailAttribute(group, field), schema)),
    ),
  ]);
});

test("finding rules", () => holdTo("findings", FINDING_RULES));

test("the files that users write", () => {
  const files = { policy: Policy, alerts: AlertRule, redaction: RedactionRules, "slice-query": SliceQuery };
  holdTo(
    "files",
    Object.entries(files).flatMap(([name, schema]) => zodFacts(name, schema)),
  );
});

test("metrics, webhooks, topics and Helm values", async () => {
  const none = (): number => 0;
  const { registry } = createMetrics({
    queuedBytes: none,
    requestBytes: none,
    analysisLagMs: none,
    consumerLags: async () => [],
  });
  const metrics = (await registry.getMetricsAsJSON())
    .filter(({ name }) => name.startsWith("headwater_"))
    .flatMap(({ name, type, values }) => [
      `metric ${name}: ${type}`,
      ...registry.getSingleMetric(name).labelNames.map((label) => `metric ${name}{${label}}`),
      ...values.flatMap(({ labels }) =>
        Object.entries(labels).map(([label, value]) => `metric ${name}{${label}="${value}"}`),
      ),
    ]);

  const occurrence = { id: "", name: "", status: "failed", message: "", event: "e", provisional: false } as const;
  const posting = { id: "", rule: "", run: { id: "r" }, publicUrl: "", isLast: false };
  const alerts = { finding: { rule: "", severity: "high", advice: "" }, incident: "i" };
  const webhooks = Object.entries(alerts).flatMap(([on, about]) =>
    valueFacts(`webhook ${on}`, JSON.parse(messageOf({ ...occurrence, [on]: about }, posting))),
  );

  holdTo("operations", [
    ...metrics,
    ...webhooks,
    ...Object.values(topicsOf({ prefix: "PREFIX" })).map((topic) => `topic ${topic}`),
    ...valueFacts("helm values", parse(read("deploy/helm/values.yaml"))),
  ]);
});

test("growth is told from a break", () => {
  const object = (properties, required = []) => ({ type: "object", properties, required });
  const [status, text] = [{ enum: ["ok", "error"] }, { type: "string" }];
  const verdict = (now, isInput: boolean): string => {
    const message = complaint(
      schemaFacts("x", object({ status }, ["status"]), isInput),
      schemaFacts("x", now, isInput),
    );
    return message.includes("BREAKING") ? "break" : message.includes("npm run surface") ? "growth" : "same";
  };
  for (const isInput of [true, false]) {
    expect(verdict(object({ status: { ...status, description: "Reworded." } }, ["status"]), isInput)).toBe("same");
    expect(verdict(object({ status, text }, ["status"]), isInput)).toBe("growth");
    expect(verdict(object({ status: { enum: ["ok", "error", "lost"] } }, ["status"]), isInput)).toBe("growth");
    expect(verdict(object({ status: { enum: ["ok"] } }, ["status"]), isInput)).toBe("break");
    expect(verdict(object({ state: status }, ["state"]), isInput)).toBe("break");
  }
  const withAnotherRequired = object({ status, text }, ["status", "text"]);
  expect([verdict(withAnotherRequired, true), verdict(withAnotherRequired, false)]).toEqual(["break", "growth"]);
  expect(verdict(object({ status }), false)).toBe("break");
});
