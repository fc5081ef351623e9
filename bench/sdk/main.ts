// The CPU time of a step, beside that of a plain OpenTelemetry span with the same attributes. Export is included.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Headwater, headwater } from "@headwater/sdk";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { type Call, plainCalls, sdkCalls } from "./calls.ts";

const CALLS = 2000;
const WARM_UP_ROUNDS = 5;
const TARGET = 1.5;

/** In a process of its own, so that its work is not counted. Told a number of spans, it answers once they are in. */
const SINK = `let spans = 0;
require("node:http").createServer(async (request, response) => {
  const body = await require("node:stream/consumers").text(request);
  spans += body.split('"startTimeUnixNano"').length - 1;
  response.end("{}");
}).listen(0, "127.0.0.1", function () { console.log(this.address().port); });
const answer = (count) => spans >= +count ? console.log(spans = 0) : setTimeout(answer, 5, count);
process.stdin.on("data", answer).on("end", () => process.exit());`;

const sink = spawn(process.execPath, ["-e", SINK], { stdio: ["pipe", "pipe", "inherit"] });
const url = `http://127.0.0.1:${Number(await once(sink.stdout, "data"))}`;
const spool = mkdtempSync(join(tmpdir(), "headwater-bench-"));

interface Side {
  calls: Record<string, Call>;
  around(work: () => Promise<void>): Promise<void>;
  flush(): Promise<unknown>;
}

const exporter = new OTLPTraceExporter({ url: `${url}/v1/traces` });
const provider = new BasicTracerProvider({
  spanProcessors: [new BatchSpanProcessor(exporter, { maxQueueSize: 10 * CALLS })],
});
const tracer = provider.getTracer("bench");
const plain: Side = {
  calls: plainCalls(tracer),
  around: (work) => tracer.startActiveSpan("job", (span) => work().finally(() => span.end())),
  flush: () => provider.forceFlush(),
};
const sdk = (hw: Headwater): Side => ({ calls: sdkCalls(hw), around: (work) => hw.run("job", work), flush: hw.flush });
const MODES = { default: {}, hashed: { capture: "hashed", hashKey: "bench" }, spool: { spool } } as const;
const mode = (process.argv[2] ?? "default") as keyof typeof MODES;
if (!(mode in MODES)) throw new Error(`The mode must be one of: ${Object.keys(MODES).join(", ")}`);
const ours = sdk(headwater({ service: "bench", url, ...MODES[mode] }));
/** The other modes have no target, and the spool waits for the disk. */
const rounds = mode === "default" ? 21 : 5;

/** Microseconds of CPU, of all threads, for one call. */
async function measure(side: Side, name: string): Promise<number> {
  const before = process.cpuUsage();
  await side.around(async () => {
    for (let n = 0; n < CALLS; n++) {
      await side.calls[name](n);
      if (n % 100 === 0) await new Promise(setImmediate);
    }
  });
  await side.flush();
  const announces = side === plain ? name === "effect" : name.startsWith("effect");
  sink.stdin.write(`${CALLS * (announces ? 2 : 1) + 1}`);
  await once(sink.stdout, "data", { signal: AbortSignal.timeout(30_000) });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / CALLS;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

// The SDK's first step sets up the async context, which both sides then use.
await measure(ours, "tool");
const times = Object.keys(plain.calls).map((call) => ({ call, plain: [] as number[], ours: [] as number[] }));
for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
  for (const row of times) {
    // The sides take turns to go first, as each pays for some of the garbage of the one before.
    for (const side of round % 2 === 0 ? [plain, ours] : [ours, plain]) {
      const time = await measure(side, row.call);
      if (round >= 0) (side === plain ? row.plain : row.ours).push(time);
    }
  }
}

const rows = times.map(({ call, plain, ours }) => ({
  call,
  "plain µs": +median(plain).toFixed(1),
  "SDK µs": +median(ours).toFixed(1),
  ratio: +(median(ours) / median(plain)).toFixed(2),
}));
const misses = rows.filter(({ call, ratio }) => ratio > TARGET && call !== "effect, unannounced");
if (mode === "default" && misses.length > 0) process.exitCode = 1;
console.table(rows);
rmSync(spool, { recursive: true });
sink.stdin.end();
