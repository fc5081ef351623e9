import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startService } from "../../support/service.ts";
import { smallDisk } from "../small-disk.ts";
import { retryingClient, seeded } from "../traffic.ts";
import { expectUndisturbed, SEED } from "./verdict.ts";

const FAULTS = 9;

test(`${FAULTS} kills and full disks lose nothing from an embedded store (seed ${SEED})`, async () => {
  const disk = smallDisk();
  onTestFinished(disk.remove);
  const server = await startService({ args: ["--data", disk.folder] });
  onTestFinished(() => server.stop());
  const client = retryingClient(SEED, server);
  onTestFinished(client.stop);

  async function untilRefused(meanwhile = () => {}) {
    const before = client.refusals.length;
    const refusals = () => {
      meanwhile();
      return client.refusals.length;
    };
    await expect.poll(refusals, { message: "the fault had no effect" }).toBeGreaterThan(before);
  }
  const kill = () => Promise.all([server.kill(), untilRefused()]).then(server.start);
  const killAsItCatchesUp = () => kill().then(kill);
  const fillDisk = () => untilRefused(() => disk.fill(32 * 2 ** 20)).then(disk.free);
  const faults = [kill, killAsItCatchesUp, ...(disk.kind ? [fillDisk] : [])];

  const { below } = seeded(`${SEED} embedded`);
  for (let count = 0; count < FAULTS; count++) {
    await sleep(below(700));
    await Promise.race([client.sendNext(), client.sendNext(), client.sendNext()]);
    await sleep(below(30));
    client.sendNext();
    await faults[count % faults.length]();
    await client.sendNext();
  }
  await client.finish();
  await expectUndisturbed(server, client);
});
