import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { analyze } from "@headwater/analyzer";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { runAgent } from "./support/agent-process.ts";
import { startService } from "./support/service.ts";
import { storedRecords } from "./support/telemetry.ts";

let service: Awaited<ReturnType<typeof startService>>;
let down = "";
let spool = "";

beforeAll(async () => {
  service = await startService();
  const broken = createServer((request) => request.socket.destroy());
  await once(broken.listen(0, "127.0.0.1"), "listening");
  down = `http://127.0.0.1:${broken.address().port}`;
  return () => Promise.all([service.stop(), broken.close()]);
});
beforeEach(() => {
  const folder = fs.mkdtempSync(join(tmpdir(), "headwater-spool-"));
  spool = join(folder, "spool");
  return () => fs.rmSync(folder, { recursive: true });
});

const DIE = `process.kill(process.pid, "SIGKILL");`;
const lookups = (id, count, pause = "") => `await hw.run({ name: "job", id: "${id}" }, async () => {
  for (let n = 0; n < ${count}; n++) { hw.tool("look", (n) => "x".repeat(200))(n); ${pause} } });`;
const report = (id) => service.json(`/api/v1/runs/${id}/report`);
const files = () => fs.readdirSync(spool).map((name) => join(spool, name));
/** A process that does nothing. Its exit waits only so long, so on a busy machine the next one may have to finish. */
async function deliver(tries = 5) {
  const ended = await runAgent({ url: service.url, spool }, "");
  return ended.stderr.includes("no answer") && tries > 1 ? deliver(tries - 1) : ended;
}

async function expectWhole(id, count) {
  const { run, events, gaps } = await report(id);
  expect([run.status, events.filter(({ kind }) => kind === "tool").length, gaps]).toEqual(["completed", count, []]);
}

test("an effect cut off by SIGKILL shows as started, once a later process has sent the spool", async () => {
  const script = `hw.run({ name: "job", id: "cut-off" }, () =>
    hw.tool("pay", () => { ${DIE} }, { effect: "irreversible" })(hw.tool("find", () => ({ invoice: "INV-20931" }))()));`;
  expect((await runAgent({ url: service.url, spool }, script)).signal).toBe("SIGKILL");
  expect((await service.fetch("/api/v1/runs/cut-off/report")).status).toBe(404);
  expect([spool, ...files()].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);

  expect(await deliver()).toMatchObject({ code: 0, stderr: "" });
  expect(files()).toEqual([]);
  expect((await report("cut-off")).effects).toMatchObject([{ status: "running", arguments: [{ value: "INV-20931" }] }]);
  expect(JSON.stringify(await service.json("/api/v1/runs/cut-off/why"))).toContain(
    "started, and its outcome is unknown",
  );
  const later = analyze("cut-off", await storedRecords(service, "cut-off"), { silenceMs: 90_000 });
  expect(later.report().run.status).toBe("lost");
});

test("the file and its name are synced before an effect runs, and a read syncs nothing", async () => {
  fs.mkdirSync(spool);
  const script = `import fs from "node:fs"; const { fsyncSync } = fs;
    fs.fsyncSync = (file) => { fsyncSync(file); console.log(fs.fstatSync(file).isFile() ? "file" : "folder"); };
    hw.tool("look", () => console.log("look"))();
    for (const n of [1, 2]) hw.tool("pay", () => console.log("pay"), { effect: "irreversible" })();`;
  const { stdout } = await runAgent({ url: service.url, spool }, script);
  expect(stdout.trim().split("\n")).toEqual(["look", "file", "folder", "pay", "file", "pay"]);
});

test("an outage, and an address that answers 404, lose nothing", async () => {
  const first = await runAgent({ url: down, spool }, `${lookups("outage", 3000)} console.log(await hw.shutdown());`);
  expect(first).toMatchObject({ code: 0, stdout: "false\n" });
  expect(files().length).toBeGreaterThan(1);
  const flush = "console.log(await hw.flush())";
  expect((await runAgent({ url: `${service.url}/wrong`, spool }, flush)).stdout).toBe("false\n");
  await runAgent({ url: service.url, spool }, "while (!(await hw.flush()));");
  await expectWhole("outage", 3000);
  expect(files()).toEqual([]);
});

test("processes that share a folder and take each other's open files lose nothing", async () => {
  const ids = ["share-a", "share-b", "share-c"];
  const pause = "if (n % 20 === 0) { hw.flush(); await new Promise((go) => setTimeout(go, 10)); }";
  await Promise.all(ids.map((id) => runAgent({ url: service.url, spool }, lookups(id, 1000, pause) + DIE)));
  await runAgent({ url: service.url, spool }, "while (!(await hw.flush()));");
  for (const id of ids) await expectWhole(id, 1000);
});

test("a line written just as its file is taken is written again", async () => {
  const script = `import fs from "node:fs"; const { writeFileSync } = fs;
    fs.writeFileSync = (...args) => {
      fs.writeFileSync = writeFileSync;
      for (const name of fs.readdirSync(${JSON.stringify(spool)})) fs.rmSync(${JSON.stringify(spool)} + "/" + name);
      writeFileSync(...args);
    }; ${lookups("taken", 1)} ${DIE}`;
  await runAgent({ url: service.url, spool }, script);
  await deliver();
  await expectWhole("taken", 1);
});

test("torn records cost only themselves, a hole is named, and other files are left alone", async () => {
  await runAgent({ url: down, spool }, lookups("torn", 3) + DIE);
  const [file] = files();
  const [started, first, second, third, ended] = fs.readFileSync(file, "utf8").split("\n");
  fs.writeFileSync(file, [started, first, `\0\0${second.slice(90)}`, "null", third, ended.slice(0, -40)].join("\n"));
  const others = ["notes.jsonl", "v2-1700000000000-0123456789abcdef.jsonl"].map((name) => join(spool, name));
  for (const path of others) fs.writeFileSync(path, first);
  expect((await deliver()).stderr).toContain("only a newer SDK can send");
  const { events, gaps } = await report("torn");
  expect(events.filter(({ kind }) => kind === "tool")).toHaveLength(2);
  expect(gaps.find(({ kind }) => kind === "sequence-hole").message).toContain("(number 1, 4)");
  expect(files()).toEqual(others);
});

test.each(["not-a-folder", "at-its-limit", "out-of-room"])("a spool that is %s costs one warning", async (fault) => {
  if (fault === "not-a-folder") fs.writeFileSync(spool, "");
  if (fault === "at-its-limit") {
    fs.mkdirSync(spool);
    fs.writeFileSync(join(spool, "v1-1700000000000-filler"), "");
    fs.truncateSync(files()[0], 255 * 2 ** 20);
  }
  // A limit on file size tears a write and then fails it, as a full disk does.
  const under = fault === "out-of-room" ? ["/bin/sh", "-c", `trap "" XFSZ; ulimit -f 8; exec "$@"`, "sh"] : [];
  const script = `${lookups(fault, 50)} console.log(hw.tool("pay", () => "paid", { effect: "irreversible" })());`;
  const { code, stdout, stderr } = await runAgent({ url: service.url, spool }, script, { under });
  expect([code, stdout]).toEqual([0, "paid\n"]);
  expect(stderr).toMatch(/^headwater: cannot use the spool [^\n]*\n$/);
  await expectWhole(fault, 50);
});

test.each([false, true])("with Headwater down, memory stays bounded (spool: %s)", async (spooled) => {
  const script = `const look = hw.tool("look", (n) => ({ page: String(n).padEnd(20000, "x") }));
    await hw.run("job", async () => { for (let round = 0; round < 2; round++) {
      for (let n = 0; n < 20000; n++) { look(n); if (n % 500 === 0) await new Promise(setImmediate); }
      gc(); gc(); const { heapUsed, arrayBuffers } = process.memoryUsage(); console.log((heapUsed + arrayBuffers) / 2 ** 20);
    } }); ${DIE}`;
  const { stdout } = await runAgent({ url: down, spool: spooled ? spool : undefined }, script, {
    flags: ["--expose-gc"],
  });
  // Each round records 400 MB.
  const [first, second] = stdout.trim().split("\n").map(Number);
  expect(second).toBeLessThan(Math.min(100, first + 10));
  if (spooled) expect(files().reduce((bytes, file) => bytes + fs.statSync(file).size, 0)).toBeLessThan(257 * 2 ** 20);
});
