import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, it } from "vitest";
import { ROOT } from "../support/process.ts";
import { addSamples, useDesk } from "./desk.ts";
import { follow } from "./follow.ts";
import { blocksFor, GUIDES } from "./pages.ts";

const desk = useDesk();
let RUN: string;

/** The guides' `npm install` lines are left to test/install. */
async function lendPackages() {
  symlinkSync(join(ROOT, "node_modules", "@opentelemetry"), join(desk.modules, "@opentelemetry"));
  await build({
    entryPoints: [join(ROOT, "sdk/src/index.ts")],
    outfile: join(desk.modules, "@headwater/sdk/index.js"),
    bundle: true,
    platform: "node",
    format: "esm",
    external: ["@opentelemetry/*"],
  });
}

beforeAll(async () => {
  [RUN] = await Promise.all([addSamples(desk.service.url), lendPackages()]);
});

it("README.md", () => follow(blocksFor("README.md", "here"), { ...desk.reader("README.md"), standIns: { RUN } }));

it.each(GUIDES)("%s", (page) => follow(blocksFor(page, "here"), desk.reader(page)));
