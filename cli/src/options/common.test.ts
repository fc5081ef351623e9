import { InputError } from "@headwater/model";
import { expect, test } from "vitest";
import { serverUrl } from "./common.ts";

test.each([
  "http://kim:hunter2@db:8123",
  "clickhouse://kim:hunter2@db",
  "kim:hunter2@db:8123",
  "http://kim:a/hunter2@db",
])("the password in %s is refused, and not handed to Commander to quote", (address) => {
  expect(() => serverUrl(address)).toThrow(InputError);
  expect(() => serverUrl(address)).not.toThrow("hunter2");
});
