// Holds the pages of docs/reference to the code that they describe. `npm run surface` rewrites them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/process.ts";
import { launch } from "../support/service.ts";
import { attributesPage, findingsPage, routesPage } from "./generated/pages.ts";

const commandsPage = async () =>
  (await launch([], {}, join(import.meta.dirname, "generated/commands.mjs")).ended).stdout;

test.each([
  ["commands", commandsPage],
  ["routes", routesPage],
  ["attributes", attributesPage],
  ["findings", findingsPage],
])("docs/reference/%s.md", async (name, make) => {
  const [file, text] = [join(ROOT, `docs/reference/${name}.md`), await make()];
  if (process.env.REWRITE_SURFACE) writeFileSync(file, text);
  expect(readFileSync(file, "utf8"), "Run `npm run surface`.").toBe(text);
});
