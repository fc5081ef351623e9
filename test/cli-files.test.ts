import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { closedUrl, HEADWATER, jsonLines, REFUNDS, run, scratchFolder, start } from "./support/process.ts";

const folder = scratchFolder();
afterAll(folder.remove);
const options = { cwd: folder.path, env: { HEADWATER_URL: await closedUrl() } };
const headwater = (...args) => run(process.execPath, [HEADWATER, ...args], options);
const [passed, failed] = JSON.parse(readFileSync(REFUNDS, "utf8"));

function file(name, content) {
  writeFileSync(join(folder.path, name), typeof content === "string" ? content : JSON.stringify(content));
  return name;
}

const otlp = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const span = (spanId, more = {}) => ({
  traceId: "ab".repeat(16),
  spanId,
  name: "work",
  startTimeUnixNano: "1700000000000000000",
  endTimeUnixNano: "1700000001000000000",
  ...more,
});

describe("analyze", () => {
  it("prints one report a line", async () => {
    const { status, stdout, stderr } = await headwater("analyze", "--json", REFUNDS);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(jsonLines(stdout).map(({ run }) => [run.source.index, run.status])).toEqual([
      [0, "completed"],
      [1, "failed"],
    ]);
  });

  it("lists several runs with the failed ones first", async () => {
    const { stdout } = await headwater("analyze", REFUNDS);
    expect(stdout).toMatch(/^2 runs: 1 failed and 1 completed\..*--run 1\n.*--run 0\n/s);
  });

  it("tells one run's story, with the value that has no source", async () => {
    const { stdout } = await headwater("analyze", REFUNDS, "--run", "1");
    expect(stdout).toContain('No source in the run for payment_id = "card_8815573"');
  });

  it("joins a run that is spread over files", async () => {
    const root = file("root.json", otlp(span("11".repeat(8))));
    const child = file("child.json", otlp(span("22".repeat(8), { parentSpanId: "11".repeat(8) })));
    const reports = jsonLines((await headwater("analyze", "--json", child, root)).stdout);
    expect(reports.map(({ events }) => events.length)).toEqual([2]);
  });

  it("goes on after a bad file, and ends with status 2", async () => {
    const { status, stdout, stderr } = await headwater("analyze", "--json", "absent.json", REFUNDS);
    expect({ status, stderr }).toEqual({ status: 2, stderr: "error: absent.json: there is no such file.\n" });
    expect(jsonLines(stdout)).toHaveLength(2);
  });

  it("loads no web server and no database", async () => {
    const env = { ...options.env, NODE_DEBUG: "esm" };
    const { stderr } = await run(process.execPath, [HEADWATER, "analyze", REFUNDS], { env });
    const loaded = new Set(stderr.match(/(?<=node_modules\/)[\w-]+/g));
    expect(loaded).toContain("commander");
    expect(["express", "chdb"].filter((name) => loaded.has(name))).toEqual([]);
  });
});

describe("malformed input ends with status 2 and one line", () => {
  it.each([
    ["a line", "lines.jsonl", `${JSON.stringify(passed)}\n{"messages": [oops]}\n${JSON.stringify(failed)}\n`, /line 2/],
    ["a field", "id.json", otlp(span("11".repeat(8), { traceId: "not an id" })), /traceId/],
    ["an empty file", "empty.json", "", /empty/],
    ["a file of another kind", "other.json", { hello: "world" }, /other\.json/],
  ])("that names %s", async (_, name, content, cause) => {
    const { status, stderr } = await headwater("analyze", file(name, content));
    expect(status).toBe(2);
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toContain(name);
    expect(stderr).toMatch(cause);
  });

  it.each([
    [["why", REFUNDS], /holds 2 runs; choose one with --run/],
    [["why", REFUNDS, "--run", "7"], /0 to 1/],
    [["why", REFUNDS, "99", "--run", "0"], /99/],
    [["why", "absent.jsonl"], /no such file/],
    [["slice", "some-run", "--failed"], /are for files/],
  ])("for %j", async (args, cause) => {
    const { status, stdout, stderr } = await headwater(...args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toMatch(cause);
  });
});

describe("usage", () => {
  it.each([[[]], [["analyse"]], [["analyze"]], [["runs", "--limit", "0"]], [["slice", "x", "--min-confidence", "2"]]])(
    "%j ends with status 2",
    async (args) => {
      expect(await headwater(...args)).toMatchObject({ status: 2, stdout: "" });
    },
  );

  it("prints help and the version on stdout", async () => {
    expect(await headwater("why", "--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("--run") });
    expect(await headwater("--version")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+/) });
  });
});

describe("questions about one run", () => {
  it("why says where each value came from, and that this is inferred", async () => {
    const { stdout } = await headwater("why", REFUNDS, "--run", "0");
    expect(stdout).toMatch(/Where its values came from \[inferred/);
    expect(stdout).toMatch(/Copied from step \d+ \(get_order\):\n( {4}.*\n)* {4}payment_id = "card_7731902"/);
  });

  it("why and slice name no source where none wins", async () => {
    const called = (name, input, result) => [
      { role: "assistant", tool_calls: [{ id: name, function: { name, arguments: JSON.stringify(input) } }] },
      { role: "tool", tool_call_id: name, content: JSON.stringify(result) },
    ];
    const offers = ["get_a", "get_b"].flatMap((name) => called(name, {}, { offer: name, price: 618 }));
    const tie = file("tie.json", [{ role: "user", content: "Go." }, ...offers, ...called("buy", { price: 618 }, "ok")]);
    const [why, slice] = await Promise.all([headwater("why", tie, "buy"), headwater("slice", tie, "buy")]);
    expect(why.stdout).toContain("Copied from one of these: step 3 (get_a), step 5 (get_b)");
    expect(slice.stdout).toContain('"618" (one of 2 possible sources)');
  });

  it("blame finds nothing in a run that passed, until it is told that the run failed", async () => {
    expect((await headwater("blame", REFUNDS, "--run", "0")).stdout).toContain("no failure to explain");
    expect((await headwater("blame", REFUNDS, "--run", "0", "--failed")).stdout).toContain("Where it showed");
  });

  it("slice and impact follow one dependency from its two ends", async () => {
    const slice = await headwater("slice", REFUNDS, "refund_payment", "--run", "0");
    const impact = await headwater("impact", REFUNDS, "get_order", "--run", "0");
    for (const { stdout } of [slice, impact]) expect(stdout).toMatch(/card_7731902.* \(get_order\) \[inferred\]/);
    const declared = await headwater("impact", REFUNDS, "get_order", "--run", "0", "--declared-only");
    expect(declared.stdout).not.toContain("refund_payment");
  });

  it("slice tells a path between two steps from the lack of one", async () => {
    const between = (from, to) => headwater("slice", REFUNDS, to, "--from", from, "--run", "0");
    expect((await between("get_order", "refund_payment")).stdout).toMatch(/^Step 3 \(get_order\) led to step 5 /);
    expect(await between("refund_payment", "get_order")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^The trace records no path/),
    });
  });

  it.each(["analyze", "why", "blame", "slice"])("%s suggests commands that work as printed", async (command) => {
    const { stdout } = await headwater(command, file("it's $HOME.json", [passed, failed]), "--run", "1");
    const suggested = stdout.match(/(?<=^ {4})node .*/gm);
    expect(suggested.length).toBeGreaterThan(0);
    for (const line of suggested)
      expect(await run("sh", ["-c", line], options)).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("output", () => {
  const many = () => file("many.json", Array(200).fill(passed));

  it.each([["analyze"], ["why"], ["blame"], ["slice"], ["analyze", "--json"], ["why", "99"]])(
    "of %s holds no control codes from the trace",
    async (command, ...rest) => {
      const marked = JSON.stringify(failed).replace(/kettle|lamp|_payment|not found/g, "\\u001b[2J\\u009b\\u202e$&");
      const { stdout, stderr } = await headwater(command, file("marked.json", marked), ...rest);
      expect(stdout + stderr).toContain("_payment");
      expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    },
  );

  it("wraps to the terminal's width", async () => {
    const env = { ...options.env, COLUMNS: "60" };
    const { stdout } = await run(process.execPath, [HEADWATER, "why", REFUNDS, "--run", "1"], { env });
    const widths = stdout
      .split("\nNext\n")[0]
      .split("\n")
      .map((line) => line.length);
    expect(Math.max(...widths)).toBeGreaterThan(40);
    expect(Math.max(...widths)).toBeLessThanOrEqual(60);
  });

  it("caps a long list, unless told not to", async () => {
    expect((await headwater("analyze", many())).stdout).toContain("and 190 more");
    expect((await headwater("analyze", many(), "--all")).stdout).toContain("--run 199\n");
  });

  it("arrives whole, however large", async () => {
    const { stdout } = await headwater("analyze", "--json", many());
    expect(stdout.length).toBeGreaterThan(2 ** 19);
    expect(jsonLines(stdout)).toHaveLength(200);
  });

  it("stops quietly when its reader does", async () => {
    const { child, ended } = start(process.execPath, [HEADWATER, "analyze", "--json", many()], options);
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await ended).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("show", () => {
  it("opens on the problem and its evidence, and lists the steps in words", async () => {
    const { stdout } = await headwater("show", REFUNDS, "--run", "1");
    expect(stdout).toMatch(/\nEvidence\n {2}Request: step \d.*\n {4}User said: “.*card_8815573.*\nSteps\n/s);
    expect(stdout).toMatch(/\n +\d+ {2}\w+ \[effect/);
    expect(stdout).not.toContain('{"');
  });

  it("gives the same as JSON", async () => {
    const { diagnosis, steps } = JSON.parse((await headwater("show", REFUNDS, "--run", "0", "--json")).stdout);
    expect(diagnosis).toMatchObject({ problem: null, title: "No problem found" });
    expect(steps).toContainEqual(expect.objectContaining({ title: "User", text: expect.stringMatching(/\w/) }));
    expect(steps.map(({ step }) => step)).toEqual(steps.map((_, at) => at + 1));
  });
});
