import { capitalized, type Json, lasting } from "@headwater/model";

export function decimal(figure: number | null): string | null {
  return figure?.toLocaleString("en", { maximumFractionDigits: Math.abs(figure) < 1 ? 4 : 2 }) ?? null;
}

/** "misread-observation" as "Misread observation". */
export function sentenceCase(name: string): string {
  return capitalized(name.replaceAll("-", " "));
}

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long", hourCycle: "h23" });

export function moment(nanos: string): string {
  return MOMENT.format(Number(BigInt(nanos) / 1_000_000n));
}

const BRIEF = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
  hourCycle: "h23",
});

export function briefMoment(nanos: string): string {
  return BRIEF.format(Number(BigInt(nanos) / 1_000_000n));
}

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
