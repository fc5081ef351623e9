import { afterAll, beforeAll, expect, test } from "vitest";
import { runHeadwater, startService } from "./support/service.ts";
import { otlpSpan, sendSpans } from "./support/spans.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.stop());

const cli = (...args) => runHeadwater([...args, "--url", service.url]);
const post = (path, body) =>
  fetch(`${service.url}/api/v1/${path}`, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json" },
  });
const erasedRuns = async (query) => (await service.json(`/api/v1/${query}`)).erasedRuns;

function wiring(runId, target, tool = "wire") {
  const root = otlpSpan({ seconds: 9, attributes: { "headwater.kind": "run", "headwater.run.id": runId } });
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": tool,
    "headwater.effect.reversibility": "irreversible",
    "headwater.effect.target": target,
  };
  return [root, otlpSpan({ traceId: root.traceId, parentSpanId: root.spanId, at: 1, attributes })];
}

test("nothing is changed by the start of an id", async () => {
  const spans = wiring("ticket-48120", "ACME-771");
  await sendSpans(service, spans);
  for (const [run, meant] of [
    ["ticket-4812", "ticket-48120"],
    [spans[0].traceId.slice(0, 12), spans[0].traceId],
  ]) {
    for (const reply of [
      await post("erasures", { run, confirm: true }),
      await post("holds", { run, reason: "Case 114" }),
      await post(`runs/${run}/annotations`, { by: "kim", note: "Checked." }),
    ])
      expect([reply.status, (await reply.json()).detail]).toEqual([404, expect.stringContaining(`"${meant}"?`)]);
  }
});

test("lists say when erasure may have taken a match from their range", async () => {
  await sendSpans(service, [...wiring("to-kim", "ACME-770", "kim.lee"), ...wiring("rootless", "ACME-772")]);
  await post("erasures", { run: "ticket-48120", confirm: true });
  const queries = ["steps?effect=true", "steps?text=ACME", "blast-radius?tool=wire"];
  expect(await Promise.all(queries.map(erasedRuns))).toEqual([0, 1, 1]);

  await post("erasures", { subject: "kim.lee", confirm: true });
  const ranges = ["effect=true", "run=to-kim", "run=rootless", "until=2001-01-01", "since=2200-01-01"];
  const counts = () => Promise.all(ranges.map((range) => erasedRuns(`steps?${range}`)));
  expect(await counts()).toEqual([1, 1, 0, 0, 0]);
  await post("erasures", { run: "rootless", everything: true, confirm: true });
  expect(await counts()).toEqual([2, 1, 1, 1, 0]);

  const note = "from 2 runs in this range, so matches may be missing.";
  const csv = await (await fetch(`${service.url}/api/v1/steps.csv?effect=true`)).text();
  expect(csv.trimEnd().split("\r\n").at(-1)).toMatch(new RegExp(`"gap: content-erased".*${note}`));
  expect((await cli("steps", "--effects", "--csv")).stdout).toContain(csv);
  expect((await cli("steps", "--effects", "--json")).stderr).toContain("from 2 runs");
  expect((await cli("steps", "--tool", "none")).stdout).toContain("from 2 runs");
  expect((await cli("blast-radius", "--tool", "none")).stdout).toMatch(/A tool's name.*from 3 runs/s);
});

test("a run whose id cannot travel is listed by a trace id, and a tool is found as it was sent", async () => {
  const runs = ["..", "report.json", "x".repeat(30_000)].map((id) => wiring(id, "ACME-773", " pad\n\nded "));
  await sendSpans(service, runs.flat());
  for (const list of ["runs", "steps", "blast-radius"]) {
    const { stdout } = await cli(list, "--tool", " pad\n\nded ");
    for (const [{ traceId }] of runs) expect(stdout).toContain(`${traceId} (for the id`);
    expect(stdout.length).toBeLessThan(3000);
  }
  expect((await cli("why", "x".repeat(30_000))).stderr).toMatch(/too long.*431/s);
});

test("an erased user is in no trend or filter, and the run counts once until it is erased whole", async () => {
  const root = otlpSpan({
    attributes: {
      "headwater.kind": "run",
      "headwater.run.id": "spent",
      "headwater.actor": "spender",
      "user.id": "ana.ruiz",
    },
  });
  const attributes = { "gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 70, tenant: "ruiz-ltd" };
  await sendSpans(service, [root, otlpSpan({ traceId: root.traceId, parentSpanId: root.spanId, attributes })]);
  const byUser = async (more = "") =>
    (await service.json(`/api/v1/trends?by=user&agent=spender${more}`)).groups.map(
      ({ value, total }) => `${value} ${total.runs} ${total.inputTokens}`,
    );
  await expect.poll(byUser).toEqual(["ana.ruiz 1 70"]);
  const filters = ["--attribute", "tenant=ruiz-ltd", "--attribute", "user.id=ana.ruiz"];
  expect((await cli("trends", "--by", "user", ...filters)).stdout).toMatch(/no known price.*ana\.ruiz +unknown +70 /s);
  expect((await cli("runs", "--sort", "tokens", "--user", "ana.ruiz")).stdout).toContain("(70 tokens,");

  await post("erasures", { run: "spent", confirm: true });
  await expect.poll(byUser).toEqual(["null 1 70"]);
  expect(await byUser("&attribute=tenant=ruiz-ltd")).toEqual([]);
  await post("erasures", { run: "spent", everything: true, confirm: true });
  await expect.poll(byUser).toEqual([]);
});
