import { expect, test } from "vitest";
import { bareLog } from "./record.ts";
import { joinRecord, splitRecord } from "./record-parts.ts";

const { traceId, spanId, ...bare } = bareLog("a".repeat(32));

/** As a version with another list stored it: `input.value` was no content key then, and `retired` was one. */
const stored = {
  structure: JSON.stringify({ ...bare, attributes: { "input.value": "kept", retired: null, size: 0 } }),
  content: JSON.stringify({ attributes: { retired: "said" }, events: [], statusMessage: "" }),
};

test("a record opens whole, whichever keys counted as content when it was stored", () => {
  const { attributes } = joinRecord(traceId, spanId, stored);
  expect(JSON.stringify(attributes)).toBe('{"input.value":"kept","retired":"said","size":0}');
});

test("once its content is erased, it shows all that is still stored, and no placeholder", () => {
  const { attributes } = joinRecord(traceId, spanId, { ...stored, content: "" });
  expect(attributes).toEqual({ "input.value": "kept", size: 0, "headwater.erased": "content" });
});

test("an attribute that was sent with no value survives storing", () => {
  const record = { ...bareLog(traceId), attributes: { empty: null, "input.value": null } };
  expect(joinRecord(traceId, spanId, splitRecord(record))).toEqual(record);
});
