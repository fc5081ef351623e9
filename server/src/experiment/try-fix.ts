// Goes on from a decision twice, as recorded and with a fix.
import { essentialArguments, type Replay, type Version } from "@headwater/analyzer";
import {
  type ChatReply,
  canonicalJson,
  type FixTrial,
  fixSentence,
  InputError,
  type ReplayPath,
} from "@headwater/model";
import type { Chat } from "../judge/model-client.ts";
import type { AskOptions, Mishap } from "./asker.ts";
import { Continuation } from "./continuation.ts";
import { Samples, Sampling } from "./sampling.ts";

const VERDICTS = {
  needed: "helps",
  "not-needed": "no-help",
  inconclusive: "inconclusive",
  "not-reproduced": "not-reproduced",
} as const;

export async function tryFix(replay: Replay, chat: Chat, options: AskOptions = {}): Promise<FixTrial> {
  const sampling = new Sampling(replay, chat, options);
  const { trial, plan } = replay;
  if (!trial) throw new InputError("No fix was given.");
  const [before, after] = [trial.before, trial.after].map((version) => {
    const paths = new Map<string, ReplayPath>();
    const samples = new Samples(async () => {
      const path = await follow(sampling, version, trial.steps);
      if (typeof path === "string") return path;
      const key = shapeOf(path);
      paths.set(key, { ...(paths.get(key) ?? path), samples: (paths.get(key)?.samples ?? 0) + 1 });
      // One that was not seen to finish may still have acted.
      return path.acted || (path.end === "answered" ? false : "withheld");
    });
    const side = (): FixTrial["before"] => ({
      model: version.model,
      ...samples.counts,
      paths: [...paths.values()].sort((a, b) => b.samples - a.samples),
    });
    return { samples, side };
  });
  const { verdict, interval } = (await sampling.reproduces(before.samples))
    ? await sampling.compare(before.samples, after.samples)
    : ({ verdict: "not-reproduced", interval: null } as const);
  const { replayable: _, expected: __, most: ___, sources: ____, ...decision } = plan;
  const { spent, stopped, lastError } = sampling.asker;
  const result = {
    ...decision,
    change: trial.change,
    fix: trial.fix,
    verdict: VERDICTS[verdict],
    interval,
    recorded: trial.recorded,
    before: before.side(),
    after: after.side(),
    spent,
    // The endpoint may know only one of the two models.
    stopped: stopped ?? ((verdict === "inconclusive" && after.samples.tries === 0 && lastError?.message) || null),
  };
  return { sentence: fixSentence(result), ...result };
}

/** The action counts at any step, since a fix that only puts it off is none. */
async function follow(sampling: Sampling, version: Version, steps: number): Promise<ReplayPath | Mishap> {
  const path: ReplayPath = { samples: 1, acted: false, replies: [], end: "limit" };
  const continuation = new Continuation(sampling.asker, version);
  for (let step = 0; step < steps; step++) {
    const answer = await continuation.ask();
    const outcome = sampling.outcomeOf(answer, continuation.messages);
    if (typeof answer === "string" || typeof outcome === "string") return path.acted ? path : (outcome as Mishap);
    path.acted ||= outcome;
    path.replies.push({ text: answer.text, calls: answer.calls });
    if (answer.calls.length === 0) return { ...path, end: "answered" };
    if (continuation.answer(answer) !== undefined) return { ...path, end: "departed" };
  }
  return path;
}

/** Paths that differ only in wording are one. */
function shapeOf({ acted, end, replies }: ReplayPath): string {
  const callsOf = ({ calls }: ChatReply): unknown =>
    calls.map((call) => [call.name, essentialArguments(call.arguments)]);
  return canonicalJson([acted, end, replies.map(callsOf)]);
}
