import { createHash } from "node:crypto";
import { ATTR } from "@headwater/model/attributes";

export interface JsonSpan {
  traceId: string;
  attributes?: { key: string; value: { stringValue?: string } }[];
}

/** A copy with no text longer than `length`, which says what was cut. */
export function shortened(span: JsonSpan, length: number): JsonSpan {
  const isNote = ({ key }: { key: string }): boolean => key === ATTR.cut;
  const cuts: object[] = JSON.parse(span.attributes?.find(isNote)?.value.stringValue ?? "[]");
  const shorten = (value: unknown, key: string): unknown => {
    if (typeof value === "string" && value.length > length) {
      cuts.push({ key, bytes: Buffer.byteLength(value), sha256: createHash("sha256").update(value).digest("hex") });
      return value.slice(0, length).replace(/[\ud800-\udbff]$/, "");
    }
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => shorten(item, key));
    // A text is known by its attribute's key, or else by the span's own field.
    const owner = "key" in value ? `${value.key}` : key;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, shorten(item, owner || name)]));
  };
  const copy = shorten({ ...span, attributes: span.attributes?.filter((one) => !isNote(one)) ?? [] }, "") as JsonSpan;
  copy.attributes?.push({ key: ATTR.cut, value: { stringValue: JSON.stringify(cuts) } });
  return copy;
}
