// One of everything that a release stores. Every key and secret in it is made up, and guards nothing.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeUnlabelled } from "@headwater/collector";
import { DEFAULT_LIMITS } from "@headwater/model";
import { intakeOf } from "../../server/src/intake.ts";
import { recordMessages, runMessages } from "../../server/src/pipeline/kafka/messages.ts";
import { openStorage } from "../../server/src/storage.ts";
import { firstKey, makeKey, withKey } from "../support/keys.ts";
import { closedUrl, HEADWATER, ROOT, run } from "../support/process.ts";
import { startService } from "../support/service.ts";
import { otlpRequest, refundRun } from "../support/spans.ts";
import { PERSON, payingRun, send } from "./traffic.ts";
import { startWebhook } from "./webhook.ts";

const DAY_MS = 86_400_000;

export async function writeFixtures(folder, scratch) {
  const write = (name, content) => writeFileSync(join(folder, name), content);
  const dataDir = join(scratch, "data");
  mkdirSync(join(folder, "sent"), { recursive: true });
  const sent = {
    paid: payingRun("paid"),
    erased: payingRun("erased", PERSON),
    refund: otlpRequest(refundRun("refund")),
    queued: payingRun("queued"),
  };
  for (const [id, request] of Object.entries(sent)) write(`sent/${id}.json`, request);

  const contents = await fillStore(dataDir, sent, write, join(scratch, "alerts.json"));
  write("contents.json", JSON.stringify(contents, null, 2));
  await must("tar", ["-czf", join(folder, "data.tar.gz"), "--owner=0", "--group=0", "-C", dataDir, "."]);
  await must(process.execPath, [HEADWATER, "backup", join(folder, "backup"), "--data", dataDir]);
  write("kafka.json", JSON.stringify(await kafkaMessages(dataDir, sent.queued), null, 2));
  await writeSpools(folder);
}

async function fillStore(dataDir, sent, write, alerts) {
  const env = clockAt(0);
  const keys = {};
  for (const project of ["shop", "lab"]) keys[project] = await firstKey(["--data", dataDir], project, "kim", env);
  const webhook = await startWebhook(alerts);
  const service = await startService({ dataDir, env, args: ["--auth", "required", "--alerts", alerts] });
  const [shop, lab] = [withKey(service, keys.shop), withKey(service, keys.lab)];
  const post = (client, path, body = {}) =>
    client.json(`/api/v1/${path}`, { method: "POST", body: JSON.stringify(body) });
  const counts = async (client) => (await client.json("/api/v1/audit/records")).counts;
  const allSealed = () => until(async () => (await counts(shop)).unsealed + (await counts(lab)).unsealed === 0);
  const bundle = async (id, format) => (await shop.fetch(`/api/v1/runs/${id}/bundle?format=${format}`)).text();
  try {
    // A run expires and is sent again, so that its trace has every kind of entry, under two keys.
    await send(shop, sent.erased);
    await allSealed();
    await until(() => webhook.posts.length > 0);
    write("checkpoint.json", JSON.stringify(await shop.json("/api/v1/audit/checkpoint")));
    await post(shop, "retention", { contentDays: null, structureDays: 1 });
    await service.kill("SIGTERM");
    Object.assign(env, clockAt(3));
    await service.start();
    await until(async () => (await counts(shop)).sealed === 0 && (await shop.json("/api/v1/runs")).runs.length === 0);
    await post(shop, "retention", { contentDays: null, structureDays: null });
    await post(shop, "audit/rotate");
    await send(shop, sent.erased);
    await allSealed();
    await post(shop, "erasures", { subject: PERSON, reason: "Ticket 12", confirm: true });

    await send(shop, sent.paid);
    await until(() => webhook.posts.some((body) => body.includes("/runs/paid")));
    const annotation = { by: "kim", note: "The second payment was called back." };
    await post(shop, "runs/paid/annotations", annotation);
    const revoked = await makeKey(service, keys.shop, "read");
    await post(shop, `keys/${revoked.id}/revoke`);

    // Only its hold keeps this project's run, on whatever day the store is opened.
    await send(lab, sent.refund);
    const holds = {
      shop: await post(shop, "holds", { run: "paid", reason: "Case 114" }),
      lab: await post(lab, "holds", { wholeProject: true, reason: "Case 115" }),
    };
    await post(lab, "retention", { contentDays: 1, structureDays: 2 });
    write("bundle.json", await bundle("erased", "json"));
    write("bundle.html", await bundle("paid", "html"));
    await allSealed();
    const project = async (name, client, runs) => ({
      key: keys[name],
      runs,
      holds: [holds[name]],
      retention: await client.json("/api/v1/retention"),
      records: await counts(client),
      accessLog: (await client.json("/api/v1/audit/access")).entries,
    });
    const projects = {
      shop: await project("shop", shop, ["erased", "paid"]),
      lab: await project("lab", lab, ["refund"]),
    };
    return { projects, revokedKey: revoked.key, erasedText: PERSON, annotation };
  } finally {
    await service.kill("SIGTERM");
    webhook.close();
  }
}

/** The server lives that many days into 2025, so that nothing in the store lies ahead of whoever opens it. */
function clockAt(days) {
  const shift = Date.UTC(2025, 0) + days * DAY_MS - Date.now();
  const code = `const now = Date.now;
    globalThis.Date = class extends Date {
      constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])); }
      static now() { return now() + ${shift}; }
    };`;
  return { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}` };
}

/** What a collector and a writer would publish for the request. The store does not hold its records. */
async function kafkaMessages(dataDir, request) {
  const { resourceSpans, resourceLogs } = JSON.parse(request);
  const arrived = [{ resourceSpans }, { resourceLogs }].flatMap(
    (part) => decodeUnlabelled(Buffer.from(JSON.stringify(part)), DEFAULT_LIMITS).records,
  );
  const database = await openStorage({ dataDir });
  const records = intakeOf(database.project("shop")).prepare(arrived);
  await database.close();
  const inBase64 = ({ key, value, headers }) => ({
    key: key.toString("base64"),
    value: value.toString("base64"),
    headers,
  });
  return {
    records: recordMessages("shop", records).map(inBase64),
    runs: runMessages("shop", ["queued"]).map(inBase64),
  };
}

/** Each SDK records a run while Headwater is away. */
async function writeSpools(folder) {
  const url = await closedUrl();
  const envOf = (sdk) => ({ env: { HEADWATER_URL: url, HEADWATER_SPOOL: join(folder, `spool-${sdk}`) } });
  const typescript = `import { headwater } from "@headwater/sdk";
    const hw = headwater({ service: "shop" });
    hw.run({ name: "invoice", id: "spooled" }, () =>
      hw.tool("pay", () => "paid ü 𝄞", { effect: "irreversible" })(hw.tool("find", () => ({ invoice: "INV-20931" }))()));`;
  await must(process.execPath, ["build.mjs"], { cwd: join(ROOT, "sdk") });
  await must(process.execPath, ["--input-type=module", "-e", typescript], envOf("typescript"));

  const venv = join(ROOT, "sdk", "python", ".venv");
  if (!existsSync(venv)) {
    await must(process.env.PYTHON ?? "python3", ["-m", "venv", venv]);
    await must(join(venv, "bin", "pip"), ["install", "--editable", join(venv, "..")]);
  }
  const python = `from headwater import Headwater
hw = Headwater(service="shop")
with hw.run("invoice", id="spooled"):
    found = hw.tool("find")(lambda: {"invoice": "INV-20931"})()
    hw.tool("pay", effect="irreversible")(lambda invoice: "paid ü 𝄞")(found["invoice"])`;
  await must(join(venv, "bin", "python"), ["-X", "utf8", "-c", python], envOf("python"));
}

async function must(command, args, options?) {
  const { status, stderr } = await run(command, args, options);
  if (status !== 0) throw new Error(`${command} ended with ${status}: ${stderr}`);
}

async function until(holds) {
  for (const end = Date.now() + 120_000; !(await holds()); await sleep(200))
    if (Date.now() > end) throw new Error(`This never came true: ${holds}`);
}
