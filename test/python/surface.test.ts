import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { test } from "vitest";
import { holdTo } from "../surface/compare.ts";
import { PYTHON } from "./agents.ts";

test("the Python SDK's public names are as surface/ describes them", () => {
  const facts = execFileSync(PYTHON, [fileURLToPath(new URL("surface.py", import.meta.url))], { encoding: "utf8" });
  holdTo("sdk-python", facts.trimEnd().split("\n"));
});
