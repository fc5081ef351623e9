import { setTimeout as sleep } from "node:timers/promises";
import { inNewFolder } from "../support/folder.ts";
import { cpuSecondsOf, residentMibOf } from "../support/processes.ts";
import { figure, heading, line, under } from "../support/report.ts";
import { type Contender, whileRunning } from "./contender.ts";
import { headwater } from "./headwater.ts";
import { phoenix } from "./phoenix.ts";

const SETTLING_SECONDS = 5;
const MB_A_MIB = 2 ** 20 / 1e6;

interface Idling {
  ready: number;
  megabytes: number;
  percent: number;
}

function watch(contender: Contender, seconds: number): Promise<Idling> {
  return inNewFolder((folder) => {
    const began = performance.now();
    return whileRunning(contender, folder, async ({ pid }) => {
      const ready = (performance.now() - began) / 1000;
      await sleep(1000 * SETTLING_SECONDS);
      const before = cpuSecondsOf(pid);
      await sleep(1000 * seconds);
      return {
        ready,
        megabytes: residentMibOf(pid) * MB_A_MIB,
        percent: Math.round(100 * (cpuSecondsOf(pid) - before)) / seconds,
      };
    });
  });
}

export async function compareIdle(seconds: number): Promise<void> {
  heading(`Starting on an empty folder, and idling for ${seconds} s from ${SETTLING_SECONDS} s later`);
  const ours = await watch(headwater, seconds);
  const { ready, megabytes, percent } = await watch(phoenix, seconds);
  line(`Phoenix: ready in ${figure(ready)} s, ${figure(megabytes)} MB resident, ${figure(percent)} % of a core`);
  under("Start to ready", ours.ready, 2, "s");
  under("Idle memory", ours.megabytes, 400, "MB resident");
  under("Idle CPU", ours.percent, 1, "% of a core");
}
