import { loadavg } from "node:os";

const digits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
export const figure = (value: number): string => digits.format(value);
export const whole = (value = Number.NaN): string => Math.round(value).toLocaleString("en");

export const heading = (text: string): void => console.log(`\n${text} (load ${loadavg()[0].toFixed(1)})`);
export const line = (text: string): void => console.log(`  ${text}`);

const judged = (name: string, value: string, target: string, met: boolean): void =>
  line(`${met ? "Met   " : "MISSED"} ${name}: ${value} (target: ${target})`);

export const atLeast = (name: string, value: number, target: number, unit: string): void =>
  judged(name, `${figure(value)} ${unit}`, `at least ${target}`, value >= target);

export const under = (name: string, value: number, target: number, unit: string): void =>
  judged(name, `${figure(value)} ${unit}`, `under ${target}`, value < target);
