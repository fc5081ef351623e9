// Samples versions of a prompt, and compares how often each gives the action.
import {
  blockingWords,
  type Counts,
  compareRates,
  isSeldom,
  looksFor,
  type Replay,
  shows,
  TRIES_AT_ZERO,
} from "@headwater/analyzer";
import { type ChatMessage, InputError, type TestedPassage, type Tries } from "@headwater/model";
import type { Chat } from "../judge/model-client.ts";
import { type Asked, Asker, type AskOptions, type Mishap } from "./asker.ts";

/** Whether the model acted. */
export type Outcome = boolean | Mishap;

export type Compared = Pick<TestedPassage, "verdict" | "interval">;

/** The samples of one version. One that cannot be counted is drawn again, up to a point. */
export class Samples implements Counts {
  acted = 0;
  tries = 0;
  withheld = 0;
  #errors = 0;
  #isOver = false;

  constructor(private readonly draw: () => Promise<Outcome>) {}

  async fill(tries: number): Promise<void> {
    while (this.tries < tries && !this.#isOver) {
      const outcomes = await Promise.all(Array.from({ length: tries - this.tries }, this.draw));
      const times = (...wanted: Outcome[]): number => outcomes.filter((outcome) => wanted.includes(outcome)).length;
      this.acted += times(true);
      this.tries += times(true, false);
      this.withheld += times("withheld");
      this.#errors += times("error");
      this.#isOver = times("skipped") > 0 || this.withheld + this.#errors > Math.max(2, this.tries);
    }
  }

  get counts(): Tries {
    return { acted: this.acted, tries: this.tries, unusable: this.withheld + this.#errors };
  }
}

/** If so many tries never give the action, more would not give it often. */
const HOPELESS_TRIES = 12;

export class Sampling {
  readonly asker: Asker;
  readonly #versions = new Set<Samples>();

  constructor(
    private readonly replay: Replay,
    chat: Chat,
    options: AskOptions,
  ) {
    const { plan, prices, isCutAsRecorded } = replay;
    if (!plan.replayable) throw new InputError(`This decision cannot be replayed. ${blockingWords(plan.gaps)}`);
    this.asker = new Asker(chat, { ...options, prices, isCutAsRecorded, maxCalls: plan.most.calls });
  }

  /** At temperature 0 it is so, until the endpoint shows otherwise, as many do. */
  get isDeterministic(): boolean {
    const isUniform = ({ acted, tries }: Samples): boolean => acted === 0 || acted === tries;
    return this.replay.request.settings?.temperature === 0 && [...this.#versions].every(isUniform);
  }

  outcomeOf(answer: Asked, messages: ChatMessage[]): Outcome {
    if (typeof answer === "string") return answer;
    const acted = shows(answer, this.replay.plan.behavior, { messages, now: this.replay.now });
    return acted === true || (acted === false && !answer.isCut ? false : "withheld");
  }

  /** Samples the prompt as recorded, in full, since every comparison shares it. */
  async reproduces(baseline: Samples): Promise<boolean> {
    const { samples } = this.replay;
    const isFixed = await this.#isFixed(baseline);
    for (const tries of isFixed ? [] : looksFor(samples))
      if (baseline.acted > 0 || baseline.tries < HOPELESS_TRIES) await baseline.fill(tries);
    if (baseline.tries === 0) throw this.asker.failure;
    // A few tries that an error or the cap cut short show nothing either way.
    const isCutShort = baseline.tries < Math.min(samples, HOPELESS_TRIES);
    return isFixed ? baseline.acted > 0 : isCutShort || !isSeldom(baseline, samples);
  }

  /** Stops at the first look that gives a verdict. */
  async compare(control: Samples, changed: Samples): Promise<Compared> {
    const { samples } = this.replay;
    this.#versions.add(changed);
    if ((await this.#isFixed(control)) && (await this.#isFixed(changed)))
      return {
        verdict: changed.acted > 0 ? "not-needed" : control.acted > 0 ? "needed" : "inconclusive",
        interval: null,
      };
    await control.fill(samples);
    for (const tries of looksFor(samples)) {
      await changed.fill(tries);
      if (compareRates(control, changed, samples).verdict !== "inconclusive") break;
    }
    return compareRates(control, changed, samples);
  }

  async #isFixed(version: Samples): Promise<boolean> {
    this.#versions.add(version);
    if (this.isDeterministic) await version.fill(TRIES_AT_ZERO);
    return this.isDeterministic && version.tries >= TRIES_AT_ZERO && version.withheld === 0;
  }
}
