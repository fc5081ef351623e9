import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { fixture } from "../../collector/src/testing/files.ts";
import { traceOf } from "../support/route-examples.ts";
import { launch, startService } from "../support/service.ts";
import { otlpRequest, otlpSpan, toolSpan } from "../support/spans.ts";
import { runPython } from "./agents.ts";

let service: Awaited<ReturnType<typeof startService>>;
beforeAll(async () => {
  service = await startService();
  return () => service.stop();
});

/** What the `prov` package makes of a run's export: each record with its type and attributes, by local names. */
async function load(id) {
  const path = `/api/v1/runs/${encodeURIComponent(id)}`;
  const { stdout, stderr } = await runPython(
    { HEADWATER_URL: service.url },
    `
    from prov.model import ProvDocument
    document = ProvDocument.deserialize(content=sys.stdin.read(), format="json")
    document.get_provn().encode()
    plain = lambda value: value if isinstance(value, (bool, int, float)) else str(value)
    print(json.dumps([
        {"is": record.get_type().localpart, "id": record.identifier and str(record.identifier)}
        | {name.localpart: plain(value) for name, value in record.attributes}
        for record in document.get_records()
    ]))`,
    await (await service.fetch(`${path}/export/prov`)).text(),
  );
  expect(stderr).toBe("");
  const records = JSON.parse(stdout);
  const named = new Map(records.flatMap((record) => (record.id ? [[record.id, record]] : [])));
  const all = (type) => records.filter(({ is }) => is === type);
  const prov = { records, named, all, label: (id) => named.get(id).label };
  expectSameGraph(prov, await service.json(`${path}/report`));
  return prov;
}

function expectSameGraph({ records, named, all }, { events, edges }) {
  for (const id of named.keys()) expect(id).toMatch(/^run:[a-z][\w-]*$/);
  const ends = ["activity", "entity", "agent", "informed", "informant", "delegate", "responsible", "partOf"];
  const mentioned = records.flatMap((record) => ends.flatMap((end) => record[end] ?? []));
  expect(mentioned.filter((id) => !named.has(id))).toEqual([]);
  expect(all("Activity").map(({ event }) => event)).toEqual(events.map(({ id }) => id));

  const maker = new Map(all("Generation").map(({ entity, activity }) => [entity, activity]));
  const line = (from, to, { kind, relation, basis, confidence }, inferred) =>
    JSON.stringify([from, to, kind, relation, basis, confidence, inferred]);
  const found = [...all("Communication"), ...all("Usage").filter(({ basis }) => basis)].map((record) => {
    const [from, to] = [record.informant ?? maker.get(record.entity), record.informed ?? record.activity];
    return line(named.get(from).event, named.get(to).event, record, record.inferred);
  });
  expect(edges).not.toEqual([]);
  expect(found.sort()).toEqual(edges.map((edge) => line(edge.from, edge.to, edge, edge.basis === "inferred")).sort());
}

test("the showcase's runs load with the relations of their reports", async () => {
  const agent = fileURLToPath(new URL("../../dist/examples/release-agent.js", import.meta.url));
  const { stdout } = await launch([], { HEADWATER_URL: service.url }, agent).ended;
  const showcase = await Promise.all(stdout.trim().replaceAll(`${service.url}/runs/`, "").split("\n").map(load));
  expect(showcase).toHaveLength(2);
  for (const { all } of showcase) {
    expect(new Set(all("Usage").map(({ inferred }) => inferred))).toEqual(new Set([true, false]));
    expect(all("Agent").map(({ type }) => type)).toContain("prov:SoftwareAgent");
  }
});

test("a transcript has its person, and no invented times", async () => {
  const { runIds } = await service.importFile("chat.json", fixture("openai-refund.json"));
  const { all } = await load(runIds[0]);
  expect(all("Agent").map(({ type }) => type)).toContain("prov:Person");
  expect(all("Activity").filter(({ startTime }) => startTime)).toEqual([]);
});

test("hostile names stay text, and apart", async () => {
  const run = 'a run: <"x"> #1 %zz é😀.';
  const [lead, helper, file] = ["prov:Person", '"); entity(x \\ \ud800', "../a b-c."];
  const at = (place, parent, attributes = {}, rest = {}) => ({
    traceId: traceOf(run),
    spanId: `${place}`.repeat(16),
    parentSpanId: parent && `${parent}`.repeat(16),
    at: 2 * place,
    attributes: { "headwater.run.id": run, ...attributes },
    ...rest,
  });
  const agent = (name) => ({ "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name });
  const touches = (how, ...resources) => ({ [`headwater.${how}`]: JSON.stringify(resources) });
  const lookalikes = [
    { id: "a-b", version: "c" },
    { id: "a", version: "b-c" },
    { id: "a_002db", version: "c" },
  ];
  const refused = { status: { code: 2, message: "No." } };
  const spans = [
    otlpSpan({ ...at(1, undefined, agent(lead)), name: "lead", seconds: 60 }),
    otlpSpan({ ...at(2, 1, agent(helper)), name: "helper", seconds: 30 }),
    toolSpan("__proto__", {}, { id: "ORD-55213" }, at(3, 2, touches("writes", { id: file, version: "_:1" }))),
    toolSpan("_:r1", { id: "ORD-55213" }, "", at(4, 2, touches("reads", { id: file, version: "_:1" }, ...lookalikes))),
    toolSpan("late", {}, "", at(5, 2, touches("writes", { id: file, version: "2" }), refused)),
  ];
  await service.importFile("hostile.json", otlpRequest(spans));

  const { all, label, named } = await load(run);
  const delegations = all("Delegation").map(({ delegate, responsible }) => [label(delegate), label(responsible)]);
  expect(delegations).toEqual([[helper.toWellFormed(), lead]]);
  const touched = [...all("Generation"), ...all("Usage")]
    .filter(({ entity }) => named.get(entity).type.startsWith("hw:Resource"))
    .map(({ activity, kind, entity }) => [label(activity), kind, label(entity), named.get(entity).version]);
  expect(touched).toEqual([
    ["__proto__", "write", file, "_:1"],
    ["_:r1", "read", file, "_:1"],
    ...lookalikes.map(({ id, version }) => ["_:r1", "read", id, version]),
    ["late", "attempted-write", file, undefined],
  ]);
  expect(all("Specialization")).toHaveLength(4);
});
