import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { analyze, exportAnalysis } from "@headwater/analyzer";
import { canonicalJson, joinRecord, noticeRecord, splitRecord } from "@headwater/model";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { fixture } from "../collector/src/testing/files.ts";
import { logsRequest, request } from "../collector/src/testing/otlp.ts";
import { readBack, runsIn } from "./support/round-trip.ts";
import { markedLog, markedRun, traceOf } from "./support/route-examples.ts";
import { runHeadwater, startService } from "./support/service.ts";
import { otlpRequest, toolSpan } from "./support/spans.ts";

function expectRoundTrip(run) {
  const [back, ...others] = readBack(run);
  expect([others, back.warnings]).toEqual([[], []]);
  expect(back.records.map(canonicalJson).sort()).toEqual(run.records.map(canonicalJson).sort());
  expect(back.report).toEqual(run.report);
}

describe("OTLP reads back to the same records and report", () => {
  test.each(readdirSync(new URL("../collector/fixtures", import.meta.url)))("for %s", (name) => {
    const runs = runsIn(name, fixture(name));
    expect(runs).not.toEqual([]);
    for (const run of runs) expectRoundTrip(run);
  });

  const traceId = traceOf("odd");
  const spanId = fc.integer({ min: 1, max: 5 }).map((digit) => `${digit}`.repeat(16));
  const odd = fc.constantFrom("\ud800", "a\udc00", "\0", "__proto__", "NaN", "9007199254740993", "\u2028");
  const text = fc.oneof(odd, fc.string({ unit: "binary", maxLength: 6 }));
  const time = fc.bigInt(0n, 2n ** 64n - 1n).map(String);
  const { attributes, value } = fc.letrec((tie) => ({
    attributes: fc.array(fc.record({ key: text, value: tie("value") }), { maxLength: 3 }),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.record({ stringValue: text }),
      fc.record({ intValue: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String) }),
      fc.record({ doubleValue: fc.oneof(fc.double().map(String), fc.constantFrom("NaN", "-Infinity", 2 ** 60)) }),
      fc.record({ bytesValue: fc.base64String() }),
      fc.record({ boolValue: fc.boolean() }, { requiredKeys: [] }),
      fc.record({ arrayValue: fc.record({ values: fc.array(tie("value"), { maxLength: 2 }) }) }),
      fc.record({ kvlistValue: fc.record({ values: tie("attributes") }) }),
    ),
  }));
  const common = { traceId: fc.constant(traceId), spanId, attributes, droppedAttributesCount: fc.nat(9) };
  const span = fc.record({
    ...common,
    parentSpanId: fc.option(spanId),
    name: text,
    startTimeUnixNano: time,
    endTimeUnixNano: time,
    status: fc.record({ code: fc.nat(2), message: text }),
    events: fc.array(fc.record({ timeUnixNano: time, name: text, attributes }), { maxLength: 2 }),
    links: fc.array(fc.record({ ...common, spanId: fc.option(spanId) }), { maxLength: 2 }),
    droppedEventsCount: fc.nat(),
    droppedLinksCount: fc.nat(9),
  });
  const log = fc.record({ ...common, eventName: text, timeUnixNano: time, body: value, severityNumber: fc.nat(24) });

  test("for odd values", () => {
    const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
    const property = fc.property(some(span), some(log), (spans, logs) => {
      const [run] = runsIn("odd.json", JSON.stringify([logsRequest(...logs), request(...spans)]));
      expect(run.records).toHaveLength(spans.length + logs.length);
      expectRoundTrip(run);
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });

  test("but for dropped counts whose sum is more than OTLP can hold", () => {
    const counts = { droppedEventsCount: 2 ** 32 - 1, droppedLinksCount: 7 };
    const [run] = runsIn("full.json", otlpRequest([{ ...markedRun("full", "x")[0], ...counts }]));
    expect(readBack(run)[0].records[0].dropped).toBe(2 ** 32 - 1);
  });
});

test.each([
  ["content", { content: "" }, ['"[erased]"', "gap: content-erased"]],
  ["everything", { content: "", structure: "" }, ["only the ids of 4 records"]],
])("a run with %s erased says so in every format", (what, lost, inCsv) => {
  const [{ records }] = runsIn("run.json", otlpRequest(markedRun("erased", "kiwi")));
  const left = records.map((record) => joinRecord(record.traceId, record.spanId, { ...splitRecord(record), ...lost }));
  left.push(noticeRecord({ what, by: "kim", reason: "" }, traceOf("erased"), "1700000000000000000"));
  const analysis = analyze("erased", left);
  for (const words of [...inCsv, "by kim"]) expect(exportAnalysis(analysis, "csv")).toContain(words);
  expect(JSON.parse(exportAnalysis(analysis, "prov")).entity["run:report"]["hw:gap"]).toContainEqual(
    expect.stringMatching(/^content-erased: .* by kim/),
  );
  const [back] = readBack({ records: left });
  expect(back.report.gaps).toEqual(analysis.report().gaps);
  expect(analyze("erased", [...left, ...back.records]).report().events).toEqual(analysis.report().events);
});

describe("on a server", () => {
  const RUN = 'night/"shift" é';
  const PATH = `/api/v1/runs/${encodeURIComponent(RUN)}`;
  const PASSWORD = "kV93mQ7xLp2Zr81w";
  let service: Awaited<ReturnType<typeof startService>>;
  const headwater = (...args) => runHeadwater(args, { env: { HEADWATER_URL: service.url } });
  const post = (path, body) =>
    service.json(path, { method: "POST", headers: { "content-type": "application/json" }, body });
  const exported = async (format, path = PATH) =>
    Buffer.from(await (await service.fetch(`${path}/export/${format}`)).arrayBuffer()).toString();

  beforeAll(async () => {
    service = await startService();
    const spans = markedRun(RUN, "kiwi");
    const under = { traceId: traceOf(RUN), spanId: "ab".repeat(8), parentSpanId: spans[0].spanId, at: 106 };
    spans.push(toolSpan("=send_mail()", { password: PASSWORD, to: "\u009b\u202e" }, "sent", under));
    await post("/v1/traces", otlpRequest(spans));
    await post("/v1/logs", JSON.stringify(markedLog(RUN, "kiwi")));
    await post(`${PATH}/annotations`, '{ "by": "kim", "note": "Seen." }');
    return () => service.stop();
  });

  test("the OTLP file is redacted, and `analyze` gives the server's report but for its source and who vouches", async () => {
    const file = join(service.dataDir, "run.json");
    expect(await headwater("export", RUN, "--format", "otlp", "--out", file)).toMatchObject({ status: 0, stdout: "" });
    expect(readFileSync(file, "utf8")).toContain("CONCEALED_");
    expect(readFileSync(file, "utf8")).not.toMatch(new RegExp(`${PASSWORD}|[\u009b\u202e]`));
    const report = await service.json(`${PATH}/report`);
    expect(report.annotations).toHaveLength(1);
    const analysed = JSON.parse((await headwater("analyze", file, "--json")).stdout);
    const annotations = [{ ...report.annotations[0], caller: undefined }];
    expect(analysed).toEqual({ ...report, annotations, run: { ...report.run, source: { file, index: 0 } } });
    const overwriting = await headwater("export", file, "--format", "csv", "--out", file);
    expect(overwriting).toMatchObject({ status: 2, stderr: expect.stringContaining("would overwrite") });
    expect((await headwater("export", file, "--format", "csv")).stdout).toBe(await exported("csv"));
  });

  test("posting or importing it into the same store changes no event, and makes no conflict", async () => {
    const [before, text] = [await service.json(`${PATH}/report`), await exported("otlp")];
    // Only the span with the password differs from what arrived.
    expect(await service.importFile("again.json", text)).toMatchObject({ runIds: [RUN], records: 7, newRecords: 1 });
    expect(await post("/v1/traces", text)).toEqual({});
    expect(await service.importFile("again.json", text)).toMatchObject({ newRecords: 0 });
    expect(await service.json(`${PATH}/report`)).toEqual(before);
  });

  test("one file posted to both OTLP routes is the whole run, but for its annotations", async () => {
    const moved = (text) => text.replaceAll(traceOf(RUN), traceOf("moved")).replaceAll("night/", "day/");
    const text = moved(await exported("otlp"));
    expect(await post("/v1/traces", text)).toEqual({});
    expect((await post("/v1/logs", text)).partialSuccess.rejectedLogRecords).toBe("1");
    const report = JSON.parse(moved(JSON.stringify(await service.json(`${PATH}/report`))));
    const arrived = await service.json(`/api/v1/runs/${traceOf("moved")}/report`);
    const names = ({ events }) => events.map(({ name }) => name);
    expect([arrived.run, names(arrived), arrived.annotations]).toEqual([report.run, names(report), []]);
  });

  test("the CSV has the ledger's rows in the run's order, with no formula", async () => {
    const { stdout } = await headwater("export", RUN, "--format", "csv");
    const ledger = await service.fetch(`/api/v1/steps.csv?effect=true&run=${encodeURIComponent(RUN)}`);
    const [header, ...rows] = (await ledger.text()).trimEnd().split("\r\n");
    expect(stdout).toBe(`\ufeff${[header, ...rows.reverse()].join("\r\n")}\r\n`);
    expect(stdout).toContain(`"'=send_mail()"`);
  });

  test("an export is logged by its traces, with no text of the run's", async () => {
    await exported("prov");
    const log = JSON.stringify(await service.json("/api/v1/audit/log")).replaceAll("\\", "");
    expect(log).toContain(`"details":{"format":"prov","traceIds":["${traceOf(RUN)}"]}`);
    expect(log).not.toMatch(/kiwi|night/);
  });

  test("a download has a plain name, and a wrong request is told why", async () => {
    const { headers } = await service.fetch(`${PATH}/export/prov`);
    expect(headers.get("content-disposition")).toMatch(/^attachment; filename="?night-shift\.prov\.json"?$/);
    const [unknown, unformatted] = await Promise.all([
      headwater("export", "no-such-run", "--format", "prov"),
      headwater("export", RUN),
    ]);
    expect(unknown).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("no-such-run") });
    expect(unformatted).toMatchObject({ status: 2, stderr: expect.stringContaining("--format") });
  });
});
