// Experiments on a server. Each outlasts the request that started it, and its result is stored with its run.
import { createHash, randomBytes } from "node:crypto";
import { blockingWords, experimentRecord, type Replay } from "@headwater/analyzer";
import {
  canonicalJson,
  type ExperimentJob,
  type ExperimentQuery,
  InputError,
  listed,
  oneLine,
  type ReplayTerms,
} from "@headwater/model";
import { type Database, OvertakenError, type StoredRun } from "@headwater/store";
import type { Logger } from "pino";
import type { Questions } from "../analysis/questions.ts";
import { askRun } from "../ask-run.ts";
import type { Intake } from "../intake.ts";
import { Budget, BudgetError } from "../judge/budget.ts";
import { type Chat, chatter, type Endpoint, ModelError } from "../judge/model-client.ts";
import { persistently } from "../persistently.ts";
import { runExperiment } from "./run-experiment.ts";
import { tryFix } from "./try-fix.ts";

export interface ReplayOptions extends Endpoint {
  /** What a fix may name in place of `model`. */
  otherModels: string[];
  dailyTokens: number;
  concurrency: number;
}

interface Parts {
  database: Database;
  intakeOf(project: string): Intake;
  questionsOf(project: string): Questions;
  /** Resolves once lists show the change to this trace, if this process makes them. */
  announce(project: string, traceId: string): Promise<void>;
  log: Logger;
}

interface Entry {
  project: string;
  run: string;
  /** A digest of what was asked, since an entry must hold no text that an erasure would miss. */
  key: string;
  job: ExperimentJob;
  work?: Promise<void>;
  endedAtMs?: number;
}

/** The same request, this soon after it was answered, is a second click. */
const REPEAT_MS = 3000;
const REMEMBERED_MS = 3_600_000;
const MOST_AT_ONCE = 8;

/** One endpoint, and one budget, serve all projects. */
export class Experimenter {
  readonly #entries = new Set<Entry>();
  readonly #budget: Budget;
  readonly #stopping = new AbortController();

  constructor(
    private readonly options: ReplayOptions,
    private readonly parts: Parts,
  ) {
    this.#budget = new Budget(parts.database.judgeSpend, "replay", options.dailyTokens);
  }

  get terms(): ReplayTerms {
    const { model, otherModels } = this.options;
    return { model, otherModels };
  }

  jobsOf(project: string, run: string): ExperimentJob[] {
    return [...this.#entries].flatMap((entry) => (entry.project === project && entry.run === run ? entry.job : []));
  }

  /** It refuses before anything is spent, or else gives the job at once. A repeated request joins the first. */
  async start(project: string, run: StoredRun, query: ExperimentQuery, by: string): Promise<ExperimentJob> {
    const { model, otherModels } = this.options;
    const allowed = [model, ...otherModels];
    if (query.fix?.model !== undefined && !allowed.includes(query.fix.model))
      throw new InputError(
        `This server asks only ${listed(allowed, 12)}. Its operator can add "${oneLine(query.fix.model, 80)}" to --replay-other-models.`,
      );
    const replay = await askRun(this.parts.questionsOf(project), run, { ask: "replay", query: { ...query, model } });
    const { replayable, gaps, event, expected } = replay.plan;
    if (!replayable) throw new InputError(`This decision cannot be replayed. ${blockingWords(gaps)}`);

    const key = createHash("sha256")
      .update(canonicalJson(JSON.parse(JSON.stringify([project, run.id, { ...query, event }]))))
      .digest("hex");
    // Half an experiment shows nothing, and is paid for all the same.
    if (!this.#earlier(key)) await this.#budget.check(expected.inputTokens + expected.outputTokens);
    const earlier = this.#earlier(key);
    if (earlier) return earlier.job;
    if ([...this.#entries].filter(({ job }) => job.state === "running").length >= MOST_AT_ONCE)
      throw new BudgetError(`The server is running ${MOST_AT_ONCE} experiments already. Try again when one has ended.`);

    // It is stored with the result, so it is too short for a rule of redaction to take it for a secret.
    const id = randomBytes(6).toString("base64url");
    const job: ExperimentJob = { id, event, state: "running", calls: 0, expectedCalls: expected.calls, error: null };
    const entry: Entry = { project, run: run.id, key, job };
    this.#entries.add(entry);
    entry.work = this.#carryOut(entry, run, replay, by)
      .then(
        () => ({ state: "done" }),
        (error) => ({ state: "failed", error: this.#reasonFor(error) }),
      )
      .then((ending) => {
        Object.assign(job, ending);
        entry.endedAtMs = Date.now();
        setTimeout(() => this.#entries.delete(entry), REMEMBERED_MS).unref();
      });
    return job;
  }

  /** Asks no more, and stores what has been paid for. */
  async close(): Promise<void> {
    this.#stopping.abort(new InputError("The server was stopped."));
    await Promise.all([...this.#entries].map(({ work }) => work));
  }

  #earlier(key: string): Entry | undefined {
    return [...this.#entries].find(
      ({ key: other, job, endedAtMs = Infinity }) =>
        other === key && job.state !== "failed" && Date.now() - endedAtMs < REPEAT_MS,
    );
  }

  async #carryOut({ project, job }: Entry, run: StoredRun, replay: Replay, by: string): Promise<void> {
    const { intakeOf, announce, log } = this.parts;
    const { signal } = this.#stopping;
    const ask = this.#budget.meterChat(chatter(this.options, signal));
    const chat: Chat = async (request, model) => {
      signal.throwIfAborted();
      return ask(request, model);
    };
    const result = await (replay.trial ? tryFix : runExperiment)(replay, chat, {
      concurrency: this.options.concurrency,
      onProgress: (calls) => Object.assign(job, { calls }),
    });

    const { store, prepareOwn } = intakeOf(project);
    const stored = { id: job.id, at: `${Date.now()}000000`, by, result };
    const records = prepareOwn([experimentRecord(stored, run.traceIds[0])]);
    const write = async (): Promise<void> => {
      // It quotes the run, which may have been erased meanwhile.
      await store.eraser
        .unlessErased([run], () => store.write(records))
        .catch((error) => {
          throw error instanceof OvertakenError ? new InputError("The run was erased during the experiment.") : error;
        });
      await announce(project, run.traceIds[0]);
    };
    await persistently("Storing an experiment", write, { log, signal });
  }

  #reasonFor(error: Error): string {
    // What the endpoint said may quote the trace.
    if (error instanceof ModelError) return error.summary;
    if (error instanceof InputError || error instanceof BudgetError) return error.message;
    this.parts.log.error({ err: error }, "An experiment failed.");
    return "The experiment failed, and the server's log says why.";
  }
}
