// What the part of an experiment that calls a model needs. None of it reads a run.
export { behaviorWords, essentialArguments } from "./behavior.ts";
export { freshId } from "./conversation.ts";
export { includes, mistakeInBehavior, shows } from "./matching.ts";
export { type Passage, without } from "./passages.ts";
export { blockingWords } from "./rebuild.ts";
export {
  MOST_PASSAGE_TESTS,
  priceOf,
  type Replay,
  TRIES_AT_ZERO,
  tokensIn,
  type Version,
  withSystemPrompt,
} from "./replay.ts";
export type { Source } from "./sources.ts";
export { type Counts, compareRates, isSeldom, looksFor } from "./statistics.ts";
