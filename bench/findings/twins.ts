// Pairs of runs: one with a planted fault, and a healthy near miss. A model that had not seen the rules wrote and
// labelled them. The rules were then adjusted on `tuning`, and never on `fresh`.
import { readFileSync } from "node:fs";
import { analyze } from "@headwater/analyzer";
import { readTraceFile } from "@headwater/collector";
import { needsAttention, type Report } from "@headwater/model";

export interface Pair {
  kind: string;
  reason: string;
  wrong: Report;
  healthy: Report;
}

export function pairsOf(set: "tuning" | "fresh"): Pair[] {
  const lines = readFileSync(`bench/findings/${set}.jsonl`, "utf8").trim().split("\n");
  return lines.map((line) => {
    const { kind, reason, wrong, healthy } = JSON.parse(line);
    return { kind, reason, wrong: reportOn(wrong), healthy: reportOn(healthy) };
  });
}

function reportOn(messages: unknown[]): Report {
  const { records } = readTraceFile({ name: "chat.json", bytes: Buffer.from(JSON.stringify(messages)) }).batches[0];
  return analyze("run", records).report();
}

export const isFlagged = ({ findings }: Report): boolean => findings.some(needsAttention);
