// Runs that are stored, erased and sent again while the faults go on.
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { otlpRequest, otlpSpan, toolSpan } from "../../support/spans.ts";
import { seeded } from "../traffic.ts";
import { allRuns, eventually, SEED } from "./verdict.ts";

const MARK = "CUSTOMER-";
const AT_ONCE = 2;

export function keepErasing({ collector, api, sql }) {
  const { hex, below } = seeded(`${SEED} erasures`);
  const [runIds, traceIds] = [new Set(), new Set()];
  let state = "going";

  async function until(isDone) {
    while (state !== "stopped" && !(await isDone().catch(() => false))) await sleep(500);
  }
  const post = (service, path, body) =>
    until(async () => {
      const init = { method: "POST", headers: { "content-type": "application/json" }, body };
      const reply = await service.fetch(path, { ...init, signal: AbortSignal.timeout(120_000) });
      const text = await reply.text();
      if (!reply.ok && reply.status !== 503) surprises.push(`${path}: ${reply.status} ${text}`);
      return reply.ok;
    });
  const surprises = [];

  async function eraseOne() {
    const [run, traceId, parentSpanId, subject] = [`visit-${runIds.size}`, hex(16), hex(8), MARK + hex(8)];
    runIds.add(run);
    traceIds.add(traceId);
    const attributes = {
      "gen_ai.operation.name": "invoke_agent",
      "gen_ai.agent.name": "host",
      "headwater.run.id": run,
    };
    const spans = [
      otlpSpan({ traceId, spanId: parentSpanId, name: "host", seconds: 9, attributes }),
      ...[1, 2, 3].map((at) => toolSpan("greet", { subject }, { subject }, { traceId, parentSpanId, at })),
    ];
    const send = () => post(collector, "/v1/traces", otlpRequest(spans));
    await send();
    const holding = `SELECT count() FROM records FINAL WHERE trace_id = '${traceId}' AND content LIKE '%${subject}%'`;
    await until(async () => (await sql(holding)) === "3");
    const request = [{ run }, { run, everything: true }, { subject }][below(3)];
    await sleep(below(2000));
    await Promise.all([
      post(api, "/api/v1/erasures", JSON.stringify({ ...request, confirm: true })),
      sleep(below(3000)).then(send),
    ]);
    await send();
  }

  const erasing = Promise.all(
    Array.from({ length: AT_ONCE }, async () => {
      while (state === "going") await eraseOne();
    }),
  );

  return {
    runIds,
    traceIds,
    stop() {
      state = "stopped";
    },
    finish() {
      state = "finishing";
      return erasing;
    },
    /** In every table, with the rows that FINAL would hide. */
    async expectErased() {
      expect(surprises).toEqual([]);
      const listed = async () => (await allRuns(api)).map(({ id }) => id).filter((id) => runIds.has(id));
      await eventually(async () => (await listed()).sort(), "erased runs are not listed").toEqual([...runIds].sort());
      for (const table of (await sql("SHOW TABLES")).split("\n")) {
        const rows = `SELECT formatRow('JSONEachRow', *) AS row FROM ${table}`;
        const left = await sql(`SELECT left(row, 300) FROM (${rows}) WHERE row ILIKE '%${MARK}%' LIMIT 3`);
        expect(left, `erased text is in ${table}`).toBe("");
      }
    },
  };
}
