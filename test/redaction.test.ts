import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openEmbeddedEngine } from "@headwater/store";
import { OTLPLogExporter } from "@opentelemetry/exporter-logs-otlp-grpc";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { noise, SECRETS } from "../collector/src/testing/secrets.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { newTraceId, sendSpans, toolSpan } from "./support/spans.ts";
import { exportWith, recordedCall } from "./support/telemetry.ts";

const folder = mkdtempSync(join(tmpdir(), "headwater-redaction-"));
afterAll(() => rmSync(folder, { recursive: true }));

function rulesFile(text) {
  const path = join(folder, "rules.yaml");
  writeFileSync(path, text);
  return path;
}

const chat = (said, reasoning) =>
  JSON.stringify([
    { role: "user", content: said },
    { role: "assistant", content: "Done.", reasoning_content: reasoning },
  ]);

/** Every row of every table, in lower case, as the search columns are. */
async function everythingIn(service) {
  await service.kill("SIGTERM");
  const engine = await openEmbeddedEngine(service.dataDir);
  const rows = async (sql) => `${Buffer.from(await engine.query(sql, {}, "TabSeparatedRaw"))}`;
  const tables = await rows("SELECT name FROM system.tables WHERE database = currentDatabase()");
  let everything = "";
  for (const table of tables.trim().split("\n")) everything += await rows(`SELECT * FROM ${table}`);
  await engine.close();
  return everything.toLowerCase();
}

test("secrets that come by any way in are in no table, and a search still finds them", async () => {
  const service = await startService({ args: ["--redaction", rulesFile("enable: [email]")] });
  onTestFinished(() => service.stop());
  const [traceId, password, address] = [newTraceId(), noise(14), "kim@example.com"];
  await sendSpans(service, [
    toolSpan("get_account", {}, { to: address, password, key: SECRETS.stripe }, { traceId }),
    toolSpan("send_mail", { to: address, password, note: "by-http" }, "sent", {
      traceId,
      at: 2,
      attributes: { "user.id": address },
    }),
  ]);
  const { logs } = await recordedCall(`by-grpc ${SECRETS.gitHub}`);
  expect(await exportWith(new OTLPLogExporter({ url: service.grpcUrl() }), logs)).toEqual({ code: 0 });
  await service.importFile(`${SECRETS.aws}.json`, chat(`by-import ${SECRETS.openAi}`, "Musing."));
  const body = JSON.stringify({ by: "kim", note: `by-annotation ${SECRETS.slack}` });
  await service.json(`/api/v1/runs/${traceId}/annotations`, { method: "POST", body });

  for (const query of [
    `runs?text=${address}`,
    `blast-radius?value=${address}`,
    `blast-radius?value=${password}`,
    `runs?user=${address}`,
    `runs?attribute=user.id=${address}`,
  ])
    expect((await service.json(`/api/v1/${query}`)).runs, query).toHaveLength(1);
  expect((await service.json(`/api/v1/steps?text=${SECRETS.stripe}`)).total).toBe(1);

  const everything = await everythingIn(service);
  for (const way of ["http", "grpc", "import", "annotation"]) expect(everything).toContain(`by-${way}`);
  for (const secret of [...Object.values(SECRETS), password, address, "Musing."])
    expect(everything.includes(secret.toLowerCase()), secret).toBe(false);
});

test("a record that was stored before a rule was added is the same record when it is sent again", async () => {
  const card = "4242".repeat(4);
  const traceId = newTraceId();
  const spans = [
    toolSpan("get_card", {}, { card }, { traceId }),
    toolSpan("pay", { card, command: `mysql -p${noise(14)}` }, "paid", { traceId, at: 2 }),
  ];
  const before = await startService({ args: ["--redaction", rulesFile("disable: [card, commands]")] });
  await sendSpans(before, spans);
  const exported = (service) => service.json(`/api/v1/runs/${traceId}/export/otlp`);
  const stored = await exported(before);
  expect(JSON.stringify(stored)).toContain(card);
  await before.kill("SIGTERM");

  const after = await startService({ dataDir: before.dataDir });
  onTestFinished(() => after.stop());
  await sendSpans(after, spans);
  expect(await exported(after)).toEqual(stored);
  expect((await after.json(`/api/v1/blast-radius?value=${card}`)).runs).toHaveLength(1);

  await sendSpans(after, [toolSpan("pay", { card }, "paid", { traceId: newTraceId() })]);
  const found = (list) => after.json(`/api/v1/${list}?text=${card}`);
  await expect.poll(async () => (await found("runs")).total, { timeout: 30_000 }).toBe(2);
  expect([(await found("steps")).total, (await found("facets")).total, (await found("incidents")).runs]).toEqual([
    3, 2, 2,
  ]);
});

test("reasoning is stored if that is switched on, and without its secrets", async () => {
  const service = await startService({ args: ["--store-reasoning", "on"] });
  onTestFinished(() => service.stop());
  const { runIds } = await service.importFile("chat.json", chat("Hello.", `Musing on ${SECRETS.gitHub}`));
  expect(JSON.stringify(await service.json(`/api/v1/runs/${runIds[0]}/events/2`))).toContain("Musing on REDACTED_");
});

test("a bad rule stops the server, and is named with its line", async () => {
  const file = rulesFile("patterns:\n  - 'EMP-\\d+'\n  - '\\d*'\n");
  expect(
    await runHeadwater(["serve", "--port", "0", "--data", join(folder, "data"), "--redaction", file]),
  ).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/line 3: patterns.1: It matches the empty string/),
  });
});
