import { type Json, type JsonObject, type Limits, setKey } from "@headwater/model";
import { checkCount } from "../crowding.ts";
import { expected, FieldError, list, object, quote, text, under } from "../fields.ts";
import { tooDeep } from "../limits.ts";
import { openMessage } from "./protobuf.ts";
import { double, int64 } from "./scalars.ts";

/** OTLP's list of keys and typed values, as a plain object. Where a key repeats, the last value stands. */
export function readAttributes(pairs: unknown, limits: Limits, depth = 0): JsonObject {
  const attributes: JsonObject = {};
  const items = list(pairs, "attributes");
  checkCount("attributes in one list", items.length, limits);
  for (let index = 0; index < items.length; index++) {
    let key: string | undefined;
    try {
      const pair = object(items[index]);
      key = text(pair.key, "key");
      setKey(attributes, key, readValue(pair.value, limits, depth));
    } catch (error) {
      // The outermost key is what a sender knows the value by.
      throw depth > 0 ? error : under(`attributes[${key === undefined ? index : quote(key)}]`, error);
    }
  }
  return attributes;
}

export function readValue(typed: unknown, limits: Limits, depth = 0): Json {
  if (typed == null) return null;
  const variants = object(typed, "value");
  for (const variant of Object.keys(variants)) {
    const value = variants[variant];
    if (value === null) continue;
    switch (variant) {
      case "stringValue":
      case "string_value":
        return text(value, variant);
      case "intValue":
      case "int_value":
        return int64(value, variant);
      case "doubleValue":
      case "double_value":
        return double(value, variant);
      case "boolValue":
      case "bool_value":
        if (typeof value !== "boolean") throw expected(variant, "true or false", value);
        return value;
      case "bytesValue":
      case "bytes_value":
        return (Buffer.isBuffer(value) ? value : Buffer.from(text(value, variant), "base64")).toString("base64");
      case "arrayValue":
      case "array_value":
        return membersOf("ArrayValue", value, limits, depth).map((item) => readValue(item, limits, depth + 1));
      case "kvlistValue":
      case "kvlist_value":
        return readAttributes(membersOf("KeyValueList", value, limits, depth), limits, depth + 1);
    }
  }
  return null;
}

function membersOf(type: "ArrayValue" | "KeyValueList", value: unknown, limits: Limits, depth: number): unknown[] {
  if (depth >= limits.valueDepth) throw tooDeep(limits);
  if (Array.isArray(value)) throw new FieldError("", 'must hold its list under "values"');
  return list(openMessage(type, value).values, "values");
}
