import { analyze } from "@headwater/analyzer";
import type { TraceRecord } from "@headwater/model";
import { cpuSeconds } from "../support/timing.ts";
import { Recording } from "./recording.ts";

const MIB = 2 ** 20;
/** What a regular expression is likeliest to go back over. */
const REPEATED = [
  "1",
  "0",
  ".",
  " ",
  "\n",
  "a",
  "A",
  "-",
  "/",
  "1.",
  "1,",
  "1,11",
  "1-",
  "a/",
  "a_",
  "aB",
  "a@",
  "a:1",
  "a=",
  "'",
  "<<a ",
  "with ",
  ") ",
  "Aa ",
  "語",
  "語/",
  "ORD-1 word ",
];

/** Each call is `[tool, arguments, result]`. */
function recordsOf(calls: [string, object, string][]): TraceRecord[] {
  const recording = new Recording({ callIds: false, toolSpans: true, tracePerRound: false });
  const root = recording.open(undefined, { "gen_ai.operation.name": "invoke_agent" });
  for (const [name, input, result] of calls) {
    const attributes = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.call.arguments": JSON.stringify(input),
      "gen_ai.tool.call.result": result,
    };
    recording.close(recording.open(root, attributes));
  }
  recording.close(root);
  return recording.records;
}

function seconds(records: TraceRecord[]): number {
  return cpuSeconds(() => analyze("run", records).report());
}

function longValue(piece: string, length: number): TraceRecord[] {
  const text = `${piece.repeat(length / piece.length)}!x`;
  return recordsOf([
    ["run", { id: "ORD-1234", amount: 1200.5 }, text],
    ["bash", { command: text }, ""],
    ["query", { sql: text }, ""],
    ["write_file", { path: "a.py", content: text }, ""],
  ]);
}

/** Prints how the time to analyse grows with a run's size. Linear growth gives a ratio near 4. */
export function printScaling(): void {
  console.log("| Run | A quarter of it | All of it | Ratio |\n|---|---|---|---|");
  const row = (name: string, size: number, make: (size: number) => TraceRecord[]): void => {
    const [quarter, whole] = [size / 4, size].map((part) => seconds(make(part)));
    console.log(`| ${name} | ${quarter.toFixed(2)} s | ${whole.toFixed(2)} s | ${(whole / quarter).toFixed(1)} |`);
  };
  row("40,000 steps that share one id and one amount", 40_000, (steps) =>
    recordsOf(
      Array.from({ length: steps }, (_, n) => [
        n % 2 ? "update_order" : "get_order",
        { id: "ORD-1234", amount: 250, user_id: 7 },
        "ORD-1234 costs 250",
      ]),
    ),
  );
  row("Four values of 16 MiB", 16 * MIB, (length) => longValue("Order ORD-1234 costs $1,200.50 on May 20. ", length));
  row("Two calls with 40,000 numbers each", 40_000, (length) =>
    recordsOf([0.25, 0.5].map((part) => ["plot", { points: Array.from({ length }, (_, n) => n + part) }, "ok"])),
  );
  // Some expressions see only the first 20,000 characters, so they would hide in a longer text.
  for (const length of [20_000, MIB]) {
    for (const piece of REPEATED)
      row(`${length} characters of ${JSON.stringify(piece)}`, length, (part) => longValue(piece, part));
  }
}
