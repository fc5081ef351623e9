import { capitalized, type Json, lasting, localTime } from "@headwater/model";

export function decimal(figure: number | null): string | null {
  return figure?.toLocaleString("en", { maximumFractionDigits: Math.abs(figure) < 1 ? 4 : 2 }) ?? null;
}

/** "misread-observation" as "Misread observation". */
export function sentenceCase(name: string): string {
  return capitalized(name.replaceAll("-", " "));
}

/** Either can be pasted into Since or Until, and into a command. */
export const moment = (nanos: string): string => localTime(nanos);
export const briefMoment = (nanos: string): string => localTime(nanos, "minute");

export function duration(startNanos: string, endNanos: string): string {
  return lasting(Number(BigInt(endNanos) - BigInt(startNanos)) / 1e6);
}

export function valueText(value: Json): string {
  return typeof value === "string" && value !== "" ? value : JSON.stringify(value);
}

/** The JSON Pointer "/flights/0/date" as "flights[0].date". */
export function pathText(pointer: string): string {
  const keys = pointer.split("/").slice(1);
  return keys
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"))
    .map((key, place) => (/^\d+$/.test(key) ? `[${key}]` : place === 0 ? key : `.${key}`))
    .join("");
}
