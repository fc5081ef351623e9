import { randomUUID } from "node:crypto";
import type { Step, Vocabulary } from "../api.ts";
import { guard } from "../guard.ts";
import type { OpenStep, StepSpec } from "../open-step.ts";
import type { Pipeline } from "../pipeline.ts";
import { currentStep, mark, record, withCall } from "../record.ts";
import { branch, recover } from "./detours.ts";
import { checkpoint, claim, memoryRead, memoryWrite, world } from "./knowledge.ts";
import { lease } from "./lease.ts";
import { progress, spend } from "./meters.ts";
import { attempt, loop } from "./repeats.ts";
import { intent, plan } from "./revisions.ts";
import { round } from "./round.ts";
import { score } from "./score.ts";
import { validation } from "./validation.ts";
import { named } from "./values.ts";
import { approval, wait } from "./waits.ts";

/** The words that the SDK and each run both have. `enter` puts a call into the right context. */
export function vocabulary(pipeline: Pipeline, enter: <T>(work: () => T) => T = (work) => work()): Vocabulary {
  const around = <T>(describe: () => StepSpec, body: (step: Step) => T): T =>
    enter(() => record(pipeline, describe, body));
  const note = (describe: () => StepSpec): Step => enter(() => mark(pipeline, describe));
  const measure = (what: string, move: (step: OpenStep) => void): void =>
    guard(what, () => {
      const step = enter(currentStep);
      if (step) move(step);
      else if (!pipeline.closed) throw new Error("no step is open");
    });

  return {
    round: (request, body) => around(() => round(pipeline, request), body),
    attempt: (options, body) => around(() => attempt(named(options)), body),
    loop: (options, body) => around(() => loop(named(options)), body),
    validate: (options, body) => around(() => validation(named(options)), body),
    branch: (options, body) => enter(() => branch(pipeline, options, body)),
    recover: (options, body) => enter(() => recover(pipeline, options, body)),
    approval: (options, ask) => around(() => approval(named(options)), ask),
    wait: (options, body) => around(() => wait(named(options)), body),
    intent: (contract, revision) => note(() => intent(contract, revision)),
    plan: (steps, revision) => note(() => plan(steps, revision)),
    lease: (options) => lease(pipeline, options, note),
    world: (name, payload, options) => note(() => world(name, payload, options)),
    checkpoint: (options) => {
      const id = guard("a checkpoint", () => options.id) ?? randomUUID();
      return Object.assign(
        note(() => checkpoint(id, options)),
        { id },
      );
    },
    claim: (statement, options) => note(() => claim(statement, options)),
    remember: (key, value, options) => note(() => memoryWrite(key, value, options)),
    recall: (key, value, options) =>
      around(
        () => memoryRead(key, options),
        () => value,
      ),
    spend: (amounts) => measure("what was spent", (step) => spend(step, amounts)),
    progress: (options) => measure("progress", (step) => progress(step, options)),
    score: (options) => guard("a score", () => enter(() => score(pipeline, options))),
    with: (options, body) => enter(() => withCall(options, body)),
  };
}
