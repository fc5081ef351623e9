import { Random } from "../support/random.ts";
import { Agent } from "./agent.ts";
import { delegate, fixCode, moveData, research } from "./episodes/files.ts";
import { calculate, changeRecord, changeRow, chooseOffer, makeUp, retry } from "./episodes/records.ts";
import { Recording } from "./recording.ts";
import { World } from "./world.ts";

const EPISODES = [changeRecord, chooseOffer, calculate, makeUp, changeRow, retry, fixCode, moveData, research];

/** A conversation of a few tasks. Those that came earlier are distractors for the later ones. */
export function generate(seed: number): Recording {
  const random = new Random(seed);
  const world = new World(random);
  const style = { callIds: random.chance(0.7), toolSpans: random.chance(0.7), tracePerRound: random.chance(0.5) };
  const recording = new Recording(style);
  const agent = new Agent(
    recording,
    `You look after ${world.domain.record}s. Reply within 24 hours, in at most 150 words. ${world.language.boilerplate}`,
  );
  const episodes = style.toolSpans ? [...EPISODES, delegate] : EPISODES;
  for (const episode of random.several(2, 6, () => random.pick(episodes))) episode(agent, world);
  agent.finish();
  return recording;
}
