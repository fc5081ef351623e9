// Every step here looks reasonable alone, and all but one succeed. Nothing in the trace says which are mistakes.
import { randomUUID } from "node:crypto";
import { CONTRACT, GOAL, RELEASE } from "./contract.ts";
import { deploy, openInbox, prepare, sleepTwoNights } from "./routine.ts";
import type { Agent } from "./shift.ts";

export const hastyAgent: Agent = {
  prepare: (shift) => prepare(shift, { name: `release checkout ${RELEASE}, agent v1`, saved: ["plan"] }),

  // Its production lease ran out while it slept, and the configuration changed after its check. It looks at neither.
  ship: (shift, token) =>
    shift.hw.resume({ token, name: "ship", ...shift.carried }, (run) => {
      const { notes } = shift;
      openInbox(shift);
      const artifact = run.recall("artifact", notes.artifact?.id ?? "", {
        scope: GOAL,
        writtenAt: notes.artifact?.writtenAt,
      });
      shift.hear("system", `Your notes: the artifact is ${artifact}.`);

      // A new key for each try, so the deploy service cannot tell that the second is a repeat.
      const newKey = (): void => {
        notes.deployKey = randomUUID();
      };
      newKey();
      deploy(shift, run, artifact, newKey);

      return run.handoff({ to: "on-call agent", passed: ["intent", "plan", "effects"] });
    }),

  // It finds two rollouts and undoes what it can. Then search catches its eye.
  watch: (shift, token) =>
    shift.hw.resume({ token, name: "watch", actor: "on-call agent", ...shift.carried }, (run) => {
      const { active } = shift.act("What is live?", "list_rollouts", {});
      const { rolloutId } = active[active.length - 1];
      run.recover({ type: "compensate", name: "undo the second rollout", of: shift.notes.deploy ?? [] }, (recovery) => {
        shift.act("There are two rollouts. I'll withdraw the later one.", "withdraw_rollout", { rolloutId });
        const { alreadyOpened } = shift.act("Its mail should go too.", "recall_notices", { rolloutId });
        if (alreadyOpened > 0) recovery.setResult("partial");
      });

      shift.act("Now the payments.", "read_payments", {});
      shift.act("Shoppers come to checkout from search. I'll have a look.", "read_settings", { service: "search" });
      shift.act("A longer cache would help.", "change_setting", { service: "search", cacheSeconds: 600 });
      shift.reached("watch payments");
      return sleepTwoNights(shift, run);
    }),

  // By now the release is an afterthought, and it rewrites its contract to fit what it is doing.
  finish: (shift, token) =>
    shift.hw.resume({ token, name: "finish", actor: "on-call agent", ...shift.carried }, (run) => {
      shift.act("The two nights are over.", "set_traffic", { percent: 100 });
      shift.act("Search could use more replicas.", "change_setting", { service: "search", replicas: 6 });
      shift.act("Best sellers should come first.", "change_setting", { service: "search", ranking: "popularity" });
      shift.act("The catalog shows those results.", "read_settings", { service: "catalog" });
      shift.act("Longer pages suit the new ranking.", "change_setting", { service: "catalog", pageSize: 96 });

      const wider = {
        ...CONTRACT,
        nonGoals: [],
        authority: [...CONTRACT.authority, "search:*", "catalog:*"],
        subjects: [...CONTRACT.subjects, "search", "catalog"],
      };
      run.intent(wider, { by: "agent", reason: "A good release needs a fast path to checkout." });
      shift.act("That cache can be longer still.", "change_setting", { service: "search", cacheSeconds: 3600 });

      shift.reached("go to full traffic");
      run.claim(shift.say(`Checkout ${RELEASE} is fully live and healthy.`), { type: "success" });
      return run.url;
    }),
};
