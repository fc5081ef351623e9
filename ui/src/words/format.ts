import type { Json } from "@headwater/model";

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "misread-observation" as "Misread observation". */
export function sentenceCase(name: string): string {
  return capitalised(name.replaceAll("-", " "));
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

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1_000],
] as const;

export function duration(startNanos: string, endNanos: string): string {
  return lasting(Number(BigInt(endNanos) - BigInt(startNanos)) / 1e6);
}

export function lasting(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ["ms", 1];
  return `${Number((ms / size).toFixed(1))} ${unit}`;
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
