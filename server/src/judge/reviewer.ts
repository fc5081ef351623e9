// The judge on a server: it reviews a stored run within the day's budget, and stores its opinion with the run.
import { countClaims, opinionRecord } from "@headwater/analyzer";
import { needsAttention, type Opinion } from "@headwater/model";
import type { StoredRun } from "@headwater/store";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Questions } from "../analysis/questions.ts";
import { askRun } from "../ask-run.ts";
import type { Intake } from "../intake.ts";
import type { Metrics } from "../metrics.ts";
import { type Budget, BudgetError } from "./budget.ts";
import { filed } from "./filing.ts";
import { type Complete, type Completion, completer, ModelError } from "./model-client.ts";
import { promptKey } from "./prompt-key.ts";
import { type Judge, review, roomOf, UnfoundedError } from "./review.ts";

export interface JudgeOptions extends Judge {
  /** The share that it reviews of the runs that nothing points at. */
  sample: number;
  dailyTokens: number;
  /** How long a finished run must have been quiet, since a conversation is finished after each of its turns. */
  quietSeconds: number;
}

interface Parts {
  judge: JudgeOptions;
  budget: Budget;
  intake: Intake;
  questions: Questions;
  /** Resolves once lists show the change to this trace, if this process makes them. */
  announce(traceId: string): Promise<void>;
  metrics: Metrics;
}

const MOST_TITLES = 100;

export class Reviewer {
  readonly #underWay = new Map<string, Promise<void>>();
  /** One at a time, so that two runs with one new fault do not begin two incidents. */
  readonly #filing = pLimit(1);

  /** By run: the answers for the first windows of a review that was cut short, so that they are not bought again. */
  readonly #paid = new LRUCache<string, Map<string, Completion>>({ max: 100, ttl: 86_400_000 });

  constructor(private readonly parts: Parts) {}

  /** A run that this model has reviewed as it stands costs nothing more. */
  review(run: StoredRun, chosen: Opinion["chosen"], signal?: AbortSignal): Promise<void> {
    const work =
      this.#underWay.get(run.id) ?? this.#counted(run, chosen, signal).finally(() => this.#underWay.delete(run.id));
    this.#underWay.set(run.id, work);
    return work;
  }

  async #counted(run: StoredRun, chosen: Opinion["chosen"], signal?: AbortSignal): Promise<void> {
    const { judgeReviews, judgeClaims } = this.parts.metrics;
    await this.#review(run, chosen, signal).catch(async (error) => {
      judgeReviews.inc({ result: error instanceof BudgetError ? "over-budget" : "failed" });
      if (error instanceof UnfoundedError) judgeClaims.inc({ result: "dropped" }, error.dropped);
      if (error instanceof ModelError && error.fault === "answer") this.#paid.delete(run.id);
      if (error instanceof ModelError && !signal?.aborted) await this.#noteHealth(error);
      throw error;
    });
    this.#paid.delete(run.id);
  }

  async #review(run: StoredRun, chosen: Opinion["chosen"], signal?: AbortSignal): Promise<void> {
    const { judge, budget, intake, questions, announce, metrics } = this.parts;
    const { store } = intake;
    const { review: earlier, agent, service } = await askRun(questions, run, { ask: "summary" });
    if (earlier?.isCurrent && earlier.model === judge.model) return;
    const asked = await askRun(questions, run, { ask: "reviewRequests", query: { room: roomOf(judge) } });
    const complete = budget.meter(completer(judge, signal));
    const opinion = await review(asked, this.#resuming(run, complete), {
      model: judge.model,
      chosen,
      rate: chosen === "sampled" ? judge.sample : 1,
    });

    await this.#filing(async () => {
      const { faults } = opinion.claims;
      const titles = faults.some(needsAttention) ? await this.#titles({ agent, service }) : [];
      const claims = { ...opinion.claims, faults: await filed(faults, titles, complete) };
      const records = intake.prepare([opinionRecord({ ...opinion, claims }, asked.traceId)]);
      // It quotes the run, which may have been erased while the judge thought.
      await store.eraser.unlessErased([run], () => store.write(records));
      await announce(asked.traceId);
    });
    await this.#noteHealth();
    metrics.judgeReviews.inc({ result: "ok" });
    metrics.judgeClaims.inc({ result: "kept" }, countClaims(opinion.claims));
    metrics.judgeClaims.inc({ result: "dropped" }, opinion.droppedClaims);
  }

  /** Every reader of the project sees the reason, so it leaves out the address. */
  #noteHealth(error?: ModelError): Promise<void> {
    const { intake, judge } = this.parts;
    const isDown = error?.fault === "endpoint" || error?.fault === "timeout";
    return intake.store.judgeHealth.note(isDown ? error.summary.replace(` at ${judge.url}`, "") : undefined);
  }

  #resuming({ id }: StoredRun, complete: Complete): Complete {
    const paid = this.#paid.get(id) ?? new Map<string, Completion>();
    return async (prompt) => {
      const key = promptKey(this.parts.judge, prompt);
      const completion = paid.get(key) ?? (await complete(prompt));
      this.#paid.set(id, paid.set(key, completion));
      return completion;
    };
  }

  async #titles(owner: { agent?: string; service?: string }): Promise<string[]> {
    const { incidents } = await this.parts.intake.store.search.incidents({
      ...owner,
      finding: "opinion",
      state: "all",
      limit: MOST_TITLES,
    });
    return incidents.flatMap(({ signature, title }) => (signature.reason === "opinion" ? title : []));
  }
}
