import { expect, test } from "vitest";
import { sourceText } from "./events.ts";

test("a source that is named after its kind is named once", () => {
  expect(sourceText({ kind: "intent", name: "intent" })).toBe("the intent");
  expect(sourceText({ kind: "memory", name: "notes" })).toBe("memory notes");
});
