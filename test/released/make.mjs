// Makes this version's fixtures with the built product. Usage: npm run fixtures [-- --overwrite]
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { createServer } from "vite";

const { overwrite } = parseArgs({ options: { overwrite: { type: "boolean" } } }).values;
const root = join(import.meta.dirname, "..", "..");
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const folder = join(import.meta.dirname, version);
if (existsSync(folder) && !overwrite) {
  console.error(
    `test/released/${version} exists. A release's fixtures never change, so raise the version in package.json. ` +
      `If ${version} is not released yet, run \`npm run fixtures -- --overwrite\`.`,
  );
  process.exit(2);
}

// Vite only loads the TypeScript.
const vite = await createServer({ root, configFile: false, server: { middlewareMode: true, ws: false, watch: null } });
const scratch = mkdtempSync(join(tmpdir(), "headwater-fixtures-"));
try {
  const { writeFixtures } = await vite.ssrLoadModule("/test/released/write-fixtures.ts");
  await writeFixtures(join(scratch, version), scratch);
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(scratch, version), folder, { recursive: true });
  console.log(`Wrote test/released/${version}.`);
} finally {
  await vite.close();
  rmSync(scratch, { recursive: true, force: true });
}
