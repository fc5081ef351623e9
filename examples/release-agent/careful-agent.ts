// The same job in the same world, by an agent that trusts nothing from before its sleep.
import { randomUUID } from "node:crypto";
import type { Cause, Run } from "@headwater/sdk";
import { HOUR } from "./calendar.ts";
import { GOAL, LEASE, PLAN, RELEASE } from "./contract.ts";
import { deploy, openInbox, prepare, sleepTwoNights, stage } from "./routine.ts";
import type { Agent, Shift } from "./shift.ts";
import type { FileName } from "./shop.ts";

const EVERYTHING = ["intent", "plan", "leases", "effects"];
const LIVE: FileName[] = ["checkout/production", "payments/gateways"];

export const carefulAgent: Agent = {
  prepare: (shift) => prepare(shift, { name: `release checkout ${RELEASE}, agent v2`, goal: GOAL, saved: EVERYTHING }),

  ship: (shift, token) =>
    wake(shift, { token, name: "ship" }, ["checkout/config"], (run) => {
      const webhook = openInbox(shift);
      const config = shift.act("I have been away. What is the configuration now?", "read_config", {});
      run.plan(["build again", ...PLAN.slice(1)], { reason: "The gateway has changed.", dependsOn: [webhook, config] });
      const artifact = stage(shift, config.gateway);

      // One key, saved before the first try, so the deploy service knows a repeat for what it is.
      shift.notes.deployKey = randomUUID();
      shift.checkpoint("ready to deploy", EVERYTHING);
      deploy(shift, run, artifact, () => {
        shift.act("It may have gone through. The same key makes it safe to ask again.", "list_rollouts", {});
        shift.checkpoint("deploy unconfirmed", EVERYTHING);
      });

      shift.checkpoint("deployed", EVERYTHING);
      return run.handoff({ to: "on-call agent", passed: EVERYTHING });
    }),

  watch: (shift, token) =>
    wake(shift, { token, name: "watch", actor: "on-call agent" }, LIVE, (run) => {
      checkHealth(shift, "The release is mine now.", shift.notes.deploy ?? "");
      shift.reached("watch payments");
      shift.checkpoint("watched", EVERYTHING);
      return sleepTwoNights(shift, run);
    }),

  finish: (shift, token) =>
    wake(shift, { token, name: "finish", actor: "on-call agent" }, LIVE, (run) => {
      const healthy = checkHealth(shift, "The two nights are over.", shift.notes.deploy ?? "");
      const raised = shift.act("Payments are healthy.", "set_traffic", { percent: 100 }, [healthy]);
      const proof = checkHealth(shift, "Once more, at full traffic.", raised);

      shift.reached("go to full traffic");
      run.claim(shift.say(`Checkout ${RELEASE} is fully live and healthy.`), { type: "success", supportedBy: [proof] });
      run.lease({ ...LEASE, action: "revoke" });
      return run.url;
    }),
};

/** Resumes, and has the lease renewed if it has run out. `body` looks at the `files` before it acts. */
function wake(
  shift: Shift,
  options: { token: string; name: string; actor?: string },
  files: FileName[],
  body: (run: Run) => string,
): string {
  const { hw, shop, calendar, notes } = shift;
  const reobserved = files.map((name) => shop.resource(name).id);
  return hw.resume({ ...options, ...shift.carried, goal: GOAL, reobserved, revalidated: EVERYTHING }, (run) => {
    if ((notes.leaseExpiresAt ?? 0) < calendar.now() + HOUR) {
      notes.leaseExpiresAt = calendar.now() + 72 * HOUR;
      run.lease({ ...LEASE, action: "renew", expiresAt: notes.leaseExpiresAt });
    }
    return body(run);
  });
}

/** Gives the check, which is evidence for what follows. */
function checkHealth(shift: Shift, line: string, action: Cause): Cause {
  const live = shift.act(`${line} What is live?`, "list_rollouts", {});
  const payments = shift.act("And how are the payments?", "read_payments", {});
  const checked = LIVE.map((name) => shift.shop.resource(name));
  const options = {
    name: "one rollout, and payments go through",
    verifies: [action],
    dependsOn: [live, payments],
    checked,
  };
  const verdict = shift.hw.validate(options, () => ({ ok: live.active.length === 1 && payments.declined === 0 }));
  if (!verdict.ok) throw new Error("The release is not healthy");
  return verdict;
}
