import { readFileSync } from "node:fs";
import { readTraceFile } from "../index.ts";

export const fixture = (name) => readFileSync(new URL(`../../fixtures/${name}`, import.meta.url), "utf8");

/** Reads bytes, text, or a value written as JSON. */
export function read(content, limits) {
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  return readTraceFile({ name: "f.json", bytes: Buffer.from(isRaw ? content : JSON.stringify(content)) }, limits);
}

export const recordsOf = (content, limits) => read(content, limits).batches.flatMap(({ records }) => records);
export const jsonLines = (values) => values.map((value) => JSON.stringify(value)).join("\n");
