// Asks a decision again without each of its sources, and narrows a needed source down to a passage.
import { MOST_PASSAGE_TESTS, type Passage, type Replay, type Source, without } from "@headwater/analyzer";
import {
  type Experiment,
  experimentSentence,
  InputError,
  oneLine,
  type TestedPassage,
  type TestedSource,
} from "@headwater/model";
import type { Chat } from "../judge/model-client.ts";
import type { AskOptions } from "./asker.ts";
import { type Compared, Samples, Sampling } from "./sampling.ts";

/** How many needed sources are searched for a passage, and how many passages are looked for in each. */
const [MOST_NARROWED, MOST_FOUND] = [2, 2];
/** A needed part of more passages than this is no better an answer than its whole source. */
const LONGEST_PART = 3;
const QUOTED_CHARACTERS = 600;

type Removal = Compared & { samples: Samples };

export async function runExperiment(replay: Replay, chat: Chat, options: AskOptions = {}): Promise<Experiment> {
  const { sources, plan } = replay;
  const remover = new Remover(replay, new Sampling(replay, chat, options));
  if (sources.length === 0)
    throw new InputError("No message of the prompt belongs to a recorded step, so there is no source to remove.");
  const wasDeterministic = remover.sampling.isDeterministic;
  let tested = await testSources(replay, remover);
  // Verdicts that rest on three equal answers fall once the endpoint proves random. The samples are kept.
  if (wasDeterministic && !remover.sampling.isDeterministic) tested = await testSources(replay, remover);
  const { replayable: _, expected: __, most: ___, ...decision } = plan;
  const { spent, stopped } = remover.sampling.asker;
  const result = { ...decision, baseline: remover.baseline.counts, sources: tested, spent, stopped };
  return { sentence: experimentSentence(result), ...result };
}

async function testSources({ sources, request, events }: Replay, remover: Remover): Promise<TestedSource[]> {
  const isReproduced = await remover.sampling.reproduces(remover.baseline);

  const alone = new Map<Source, Removal>();
  if (isReproduced) for (const source of sources) alone.set(source, await remover.remove(source.passages));
  const spare = [...alone].flatMap(([source, { verdict }]) => (verdict === "needed" ? [] : source));
  const { group, isShown, joint } = await eachEnough(remover, spare);
  const either = isShown ? group : [];

  const tested: TestedSource[] = [];
  let narrowed = 0;
  for (const source of sources) {
    const { event, name, reason, passages, valuesRemain } = source;
    const others = either.includes(source) ? either.filter((other) => other !== source) : [];
    const removed = passagesOf([source, ...others]);
    const removal = isReproduced ? await remover.remove(removed) : undefined;
    const isNarrowed = removal?.verdict === "needed" && passages.length > 1 && ++narrowed <= MOST_NARROWED;
    // Something in the group may matter, so none of it is cleared.
    const isUnresolved = !isShown && group.includes(source);
    const isOpen = isUnresolved || (valuesRemain && removal?.verdict === "not-needed");
    tested.push({
      event,
      name,
      reason,
      verdict: isOpen ? "inconclusive" : (removal?.verdict ?? "not-reproduced"),
      without: removal?.samples.counts ?? { acted: 0, tries: 0, unusable: 0 },
      interval: removal?.interval ?? null,
      alternatives: others.map((other) => other.event),
      withoutItAlone: (others.length > 0 && alone.get(source)?.samples.counts) || null,
      withoutGroup: (isUnresolved && joint?.counts) || null,
      repeatedIn: removal ? without(request.messages, removed).repeatedIn.flatMap((at) => events[at] ?? []) : [],
      passages: isNarrowed ? await neededPassages(remover, source, passagesOf(others)) : [],
    });
  }
  return tested;
}

const passagesOf = (sources: Source[]): Passage[] => sources.flatMap(({ passages }) => passages);

/** Each version of the prompt is sampled once, however often it is asked about. */
class Remover {
  readonly baseline: Samples;
  readonly #known = new Map<string, Samples>();

  constructor(
    private readonly replay: Replay,
    readonly sampling: Sampling,
  ) {
    this.baseline = this.#samplesWithout([]);
  }

  async remove(passages: Passage[]): Promise<Removal> {
    const key = `${[...new Set(passages.map(({ message, place }) => `${message}.${place}`))].sort()}`;
    const samples = this.#known.get(key) ?? this.#samplesWithout(passages);
    this.#known.set(key, samples);
    return { ...(await this.sampling.compare(this.baseline, samples)), samples };
  }

  #samplesWithout(passages: Passage[]): Samples {
    const { sampling } = this;
    const { request, plan } = this.replay;
    const { messages } = without(request.messages, passages);
    // A check asks whether the action was wrong, which goes by what the agent really knew.
    return new Samples(async () =>
      sampling.outcomeOf(await sampling.asker.ask({ ...request, messages }, plan.model), request.messages),
    );
  }
}

/**
 * Sources of which none is needed alone may each be enough. If the action goes with all of them, this puts back each
 * that makes no difference. It `isShown` if each of the rest brings the action back by itself. Otherwise the
 * group is the smallest that was not cleared, and `joint` has the samples without it.
 */
async function eachEnough(
  remover: Remover,
  spare: Source[],
): Promise<{ group: Source[]; isShown: boolean; joint?: Samples }> {
  const remove = (sources: Source[]): Promise<Removal> => remover.remove(passagesOf(sources));
  const all = spare.length > 1 ? await remove(spare) : undefined;
  if (!all || all.verdict === "not-needed") return { group: [], isShown: false };
  const unresolved = { group: spare, isShown: false, joint: all.samples };
  if (all.verdict !== "needed") return unresolved;
  const rateOf = ({ acted, tries }: Samples): number => acted / tries;
  const midway = (rateOf(remover.baseline) + rateOf(all.samples)) / 2;
  let group = spare;
  const butFor = (source: Source): Source[] => group.filter((other) => other !== source);
  for (const source of spare.toReversed())
    if (group.length > 2 && rateOf((await remove(butFor(source))).samples) < midway) group = butFor(source);
  const none = await remove(group);
  if (none.verdict !== "needed") return unresolved;
  let isShown = true;
  for (const source of group) {
    const only = await remove(butFor(source));
    isShown &&=
      only.verdict === "not-needed" ||
      (await remover.sampling.compare(only.samples, none.samples)).verdict === "needed";
  }
  return { group, isShown, joint: none.samples };
}

/** Tries the likeliest passage against the rest, and from there on halves. `others` stay out of the prompt throughout. */
async function neededPassages(
  remover: Remover,
  { passages, likeliest }: Source,
  others: Passage[],
): Promise<TestedPassage[]> {
  const found: TestedPassage[] = [];
  let testsLeft = MOST_PASSAGE_TESTS / MOST_NARROWED;
  const halves = (part: Passage[]): Passage[][] => [part.slice(0, part.length >> 1), part.slice(part.length >> 1)];
  const search = async (parts: Passage[][]): Promise<void> => {
    for (const part of parts) {
      if (part.length === 0 || found.length === MOST_FOUND || testsLeft-- <= 0) continue;
      const { verdict, interval, samples } = await remover.remove([...others, ...part]);
      if (verdict !== "needed") continue;
      const before = found.length;
      if (part.length > 1) await search(halves(part));
      if (found.length > before || part.length > LONGEST_PART) continue;
      const text = oneLine(part.map((passage) => passage.text).join(" … "), QUOTED_CHARACTERS);
      found.push({ text, path: part[0].path, verdict, interval, without: samples.counts });
    }
  };
  await search(likeliest === undefined ? halves(passages) : [[passages[likeliest]], passages.toSpliced(likeliest, 1)]);
  return found;
}
