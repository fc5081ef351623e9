import type { StepOptions, Vocabulary } from "../api.ts";
import type { Pipeline } from "../pipeline.ts";
import { record, withCall } from "../record.ts";
import { attempt, loop } from "./repeats.ts";
import { round } from "./round.ts";
import { validation } from "./validation.ts";

/** The words that the SDK and each run both have. `enter` puts a call into the right context. */
export function vocabulary(pipeline: Pipeline, enter: <T>(work: () => T) => T = (work) => work()): Vocabulary {
  return {
    round: (request, body) => enter(() => record(pipeline, () => round(pipeline, request), body)),
    attempt: (options, body) => enter(() => record(pipeline, () => attempt(named(options)), body)),
    loop: (options, body) => enter(() => record(pipeline, () => loop(named(options)), body)),
    validate: (options, body) => enter(() => record(pipeline, () => validation(named(options)), body)),
    with: (options, body) => enter(() => withCall(options, body)),
  };
}

export function named<Options extends StepOptions>(options: string | Options): Options {
  return typeof options === "object" && options !== null ? options : ({ name: String(options) } as Options);
}
