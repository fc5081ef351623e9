import { duration } from "./format.ts";

export function percent(share: number | null): string | null {
  return share === null ? null : `${Number((share * 100).toFixed(1))}%`;
}

export function decimal(figure: number | null): string | null {
  return figure?.toLocaleString("en", { maximumFractionDigits: Math.abs(figure) < 1 ? 4 : 2 }) ?? null;
}

export function lasting(ms: number): string {
  return duration("0", `${BigInt(Math.round(ms * 1e6))}`);
}
