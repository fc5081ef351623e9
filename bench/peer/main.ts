// Headwater beside Arize Phoenix and bare ClickHouse, one at a time. Linux only, with Python 3 for Phoenix.
// Usage: npm run bench -- peer [SECONDS] [ingest], where `ingest` measures only the embedded ingest and the disk
// The sender and the servers share the machine, so go by the ratios within one run. A span counts for Headwater once it
// is fsynced, analysed and sealed, and for Phoenix, which does not fsync, once it can be read.
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { inNewFolder } from "../support/folder.ts";
import { figure } from "../support/report.ts";
import { selectOne, withEngine } from "../support/store.ts";
import { timeAnalyze } from "./analyze.ts";
import { compareDisk } from "./disk.ts";
import { compareIdle } from "./idle.ts";
import { compareIngest } from "./ingest.ts";
import { compareOpening } from "./opening.ts";
import { installPhoenix, PHOENIX_VERSION, pythonVersion } from "./phoenix-process.ts";

const seconds = Number(process.argv[2] ?? 60);
if (!(Number.isFinite(seconds) && seconds > 0)) {
  console.error("Usage: npm run bench -- peer [SECONDS] [ingest], where SECONDS is a number above 0.");
  process.exit(2);
}

installPhoenix();
const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const clickhouse = await inNewFolder((folder) => withEngine(folder, (engine) => selectOne(engine, "SELECT version()")));
console.log(`Headwater ${version} on Node ${process.version}, with ClickHouse ${clickhouse} embedded`);
console.log(`Phoenix ${PHOENIX_VERSION} on ${pythonVersion()}, with SQLite`);
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, ${figure(totalmem() / 2 ** 30)} GiB`);

const everything = process.argv[3] !== "ingest";
await inNewFolder(async (folder) => compareDisk(await compareIngest(seconds, folder, everything), folder));
if (everything) {
  await timeAnalyze();
  await compareIdle(seconds);
  await compareOpening();
}
