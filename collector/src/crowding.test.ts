import { DEFAULT_LIMITS, LimitError } from "@headwater/model";
import { expect, it } from "vitest";
import { receive } from "./otlp/receive.ts";
import { request, span, toProtobuf, withValue } from "./testing/otlp.ts";

const MOST = 131_072;
const keys = (count, prefix = "k") => Array.from({ length: count }, (_, at) => ({ key: prefix + at }));
const half = (prefix) => ({ attributes: keys(MOST / 2 + 1, prefix) });
const send = (sent) => receive("traces", sent, { limits: DEFAULT_LIMITS, accept: async () => {} });

it.each([
  ["a span", "attributes in one list", () => request(span({ attributes: keys(MOST + 1) }))],
  ["a span in protobuf", "attributes in one list", () => toProtobuf(request(span({ attributes: keys(MOST + 1) })))],
  ["a map", "attributes in one list", () => request(withValue({ kvlistValue: { values: keys(MOST + 1) } }))],
  ["two spans", "different attribute keys", () => request(span(half("a")), span(half("b")))],
  ["a span's events", "different attribute keys", () => request(span({ events: [half("a"), half("b")] }))],
])("refuses too many keys in %s", async (_, counted, make) => {
  await expect(send(make())).rejects.toEqual(new LimitError(`it is over the limit of 131,072 ${counted}; split it`));
});

it("takes keys up to the limit, however often they repeat", async () => {
  expect(await send(request(span({ attributes: keys(MOST) }), span(half("k"))))).toEqual({});
});
