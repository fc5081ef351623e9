import { oneLine, SHORTFALLS, withoutTerminalCodes } from "@headwater/model";
import type { Event } from "../read/event.ts";
import { textOf } from "../read/payloads.ts";
import { shortfallOf } from "./actions/remainder.ts";

export function quoted(payload: Event["input"], length = 120): string {
  const text = oneLine(withoutTerminalCodes(textOf(payload)), length);
  return typeof payload === "object" && payload !== null ? text : `"${text}"`;
}

export function ending(event: Event): string {
  const { outcome, recovery } = event.details ?? {};
  if (event.kind === "outcome" && outcome?.verdict) return `reported a ${outcome.verdict} result`;
  if (recovery?.result === "partial") return "worked only in part";
  if (recovery?.result === "failed" && event.status === "ok") return "failed";
  if (event.status === "error") return event.error ? `failed with ${quoted(event.error)}` : "failed";
  if (event.status === "ok" && event.details?.validation?.verdict === "inconclusive") return "gave no verdict";
  const shortfall = shortfallOf(event);
  if (shortfall) return SHORTFALLS[shortfall].ending;
  if (event.status === "ok") return event.kind === "validation" ? "passed" : "succeeded";
  if (event.status === "waiting") return "is waiting";
  return event.status === "running" ? "started, and its outcome is unknown" : "has no recorded outcome";
}

const UNITS: [name: string, ms: number][] = [
  ["days", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
];

export function duration(ms: number): string {
  const [name, size] = UNITS.find(([, size]) => ms >= 2 * size) ?? ["ms", 1];
  return `${Math.round(ms / size)} ${name}`;
}
