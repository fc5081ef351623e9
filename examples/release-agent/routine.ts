// The parts of the job that both agents do alike.
import type { Run, Step } from "@headwater/sdk";
import { HOUR, HOURS } from "./calendar.ts";
import { CONTRACT, GOAL, LEASE, MANAGER, PLAN, RELEASE, REQUEST } from "./contract.ts";
import { BUDGET, type Shift } from "./shift.ts";

/** Builds, checks on staging, saves the parts named in `saved`, and sleeps until the release manager answers. */
export function prepare(shift: Shift, { name, goal, saved }: { name: string; goal?: string; saved: string[] }): string {
  const { hw, calendar, notes } = shift;
  return hw.run({ name, goal, task: GOAL, intent: CONTRACT, budget: BUDGET }, (run) => {
    run.round(REQUEST, () => {
      shift.hear("user", REQUEST);
      run.plan(PLAN);
      notes.leaseExpiresAt = calendar.now() + 36 * HOUR;
      run.lease({ ...LEASE, expiresAt: notes.leaseExpiresAt });
      run.lease({ id: "customer-mail", scopes: ["mail:*"], by: MANAGER, ttlMs: 168 * HOUR });
      const { gateway } = shift.act("First, the configuration.", "read_config", {});
      stage(shift, gateway);
      shift.reached("check on staging");
      return shift.say(`Checkout ${RELEASE} has passed on staging. May it go live?`);
    });
    shift.checkpoint("staged", saved);
    return run.suspend({ name: "go live", for: "human", until: calendar.now() + 96 * HOUR });
  });
}

export function stage(shift: Shift, gateway: string): string {
  const { hw, shop, notes } = shift;
  const { artifact } = shift.act("I'll build against that gateway.", "build", { release: RELEASE, gateway });
  const staged = shift.act("Now to staging.", "deploy_staging", { artifact });
  const checked = [shop.resource("checkout/config"), artifact];
  hw.validate({ name: "staging matches the configuration", verifies: [staged], checked }, (check) => {
    notes.stagingCheck = check.token;
    return shop.stagingMatchesConfig();
  });
  notes.artifact = { id: artifact, writtenAt: shift.calendar.now() };
  hw.remember("artifact", artifact, { scope: GOAL, source: "build" });
  return artifact;
}

/** Two messages came while the agent slept: a webhook, and the release manager's answer. Gives the webhook. */
export function openInbox({ hw, shop, calendar }: Shift): Step {
  const webhook = hw.world("configuration changed", shop.read("checkout/config"), {
    source: "config webhook",
    occurredAt: calendar.startedAt - (HOURS.ship - HOURS.configChanges) * HOUR,
    writes: [shop.resource("checkout/config")],
  });
  const request = { name: "go live", scopes: ["deploy_production"], by: MANAGER, input: { release: RELEASE } };
  hw.approval(request, () => ({ approved: true, attentionSeconds: 90 }));
  return webhook;
}

/** Deploys, and once more if that times out. `beforeRetry` is where the two agents differ. */
export function deploy(shift: Shift, run: Run, artifact: string, beforeRetry: () => void): void {
  const { notes } = shift;
  const send = (line: string): void => {
    const reliesOn = notes.stagingCheck ? [notes.stagingCheck] : [];
    const rollout = shift.act(line, "deploy_production", { artifact, trafficPercent: 25 }, reliesOn);
    notes.deploy = run.tokenOf(rollout);
  };
  try {
    send("It is approved, and staging has passed. Deploying.");
  } catch (error) {
    if ((error as Error).name !== "TimeoutError") throw error;
    run.recover({ type: "retry", name: "deploy again", of: error as Error }, () => {
      beforeRetry();
      send("The deploy service did not answer. I'll send it again.");
    });
  }
  shift.reached("deploy");
}

export function sleepTwoNights({ calendar }: Shift, run: Run): string {
  return run.suspend({
    name: "two nights of traffic",
    for: "time",
    until: calendar.startedAt + (HOURS.finish - HOURS.watch) * HOUR,
  });
}
