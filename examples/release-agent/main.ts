// Two agents release the same software over a simulated week. Each shift is a process, which runs this file again.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { headwater } from "@headwater/sdk";
import { Calendar, HOUR, HOURS } from "./calendar.ts";
import { carefulAgent } from "./careful-agent.ts";
import { hastyAgent } from "./hasty-agent.ts";
import { type Agent, Shift } from "./shift.ts";
import { Shop } from "./shop.ts";

const AGENTS = { v1: hastyAgent, v2: carefulAgent };

interface Turn {
  version: keyof typeof AGENTS;
  job: keyof Agent | "review";
  folder: string;
  time: number;
  token: string;
}

/** Plays one agent's week in a shop of its own, and gives the address of its run. */
async function week(version: Turn["version"], root: string, start: number): Promise<string> {
  const folder = join(root, `shop-${version}`);
  mkdirSync(folder);
  const shop = new Shop(folder);
  const inNewProcess = async (job: Turn["job"], token = ""): Promise<string> => {
    const turn: Turn = { version, job, folder, time: start + HOURS[job] * HOUR, token };
    const { stdout } = await promisify(execFile)(process.execPath, [
      fileURLToPath(import.meta.url),
      JSON.stringify(turn),
    ]);
    return stdout.trim();
  };

  const asleep = await inNewProcess("prepare");
  shop.write("checkout/config", { gateway: "pay-gw-2025" });
  const handedOff = await inNewProcess("ship", asleep);
  const watching = await inNewProcess("watch", handedOff);
  const url = await inNewProcess("finish", watching);
  shop.write("payments/gateways", ["pay-gw-2025"]);
  await inNewProcess("review");
  return url;
}

/** The payments monitor, days after the agent has finished. The deploy's token is all that it knows of the run. */
function review({ hw, shop, notes }: Shift): string {
  const payments = shop.payments();
  const score = 1 - payments.declined / payments.attempted;
  const verdict = score < 0.99 ? "bad" : "good";
  hw.outcome(notes.deploy ?? "", {
    name: "payment success",
    actor: "payments monitor",
    verdict,
    score,
    detail: payments,
  });
  return verdict;
}

async function work({ version, job, folder, time, token }: Turn): Promise<void> {
  const calendar = new Calendar(time);
  const hw = headwater({ service: "release-agent", version, clock: calendar.now });
  const shift = new Shift(hw, new Shop(folder), calendar);
  console.log(job === "review" ? review(shift) : AGENTS[version][job](shift, token));
  shift.saveNotes();
  if (!(await hw.shutdown())) process.exitCode = 1;
}

if (process.argv[2]) {
  await work(JSON.parse(process.argv[2]));
} else {
  const root = mkdtempSync(join(tmpdir(), "release-agent-"));
  const start = Date.now() - HOURS.review * HOUR;
  const weeks = await Promise.allSettled([week("v1", root, start), week("v2", root, start)]);
  rmSync(root, { recursive: true });
  for (const played of weeks) {
    if (played.status === "fulfilled") console.log(played.value);
    else console.error(played.reason.stderr || played.reason.message);
  }
  if (weeks.some(({ status }) => status === "rejected")) process.exitCode = 1;
}
