import type { Coverage } from "@headwater/model";
import type { Database } from "@headwater/store";
import type { Logger } from "pino";
import type { Questions } from "../analysis/questions.ts";
import type { Intake } from "../intake.ts";
import type { Metrics } from "../metrics.ts";
import { perProject } from "../per-project.ts";
import { Budget } from "./budget.ts";
import { reviewContinually } from "./in-background.ts";
import { type JudgeOptions, Reviewer } from "./reviewer.ts";

/** One judge, and one budget, serve all projects. */
export interface ServerJudge {
  model: string;
  reviewerOf(project: string): Reviewer;
  duty(signal: AbortSignal): Promise<void>;
  standing(): Promise<Coverage["judge"]>;
}

interface Parts {
  database: Database;
  intakeOf(project: string): Intake;
  questionsOf(project: string): Questions;
  announce(project: string, traceId: string): Promise<void>;
  metrics: Metrics;
  log: Logger;
}

export function serverJudge(judge: JudgeOptions, parts: Parts): ServerJudge {
  const { database, metrics, log } = parts;
  const { model, sample, dailyTokens } = judge;
  const budget = new Budget(database.judgeSpend, "judge", dailyTokens, (input, output) => {
    metrics.judgeTokens.inc({ kind: "input" }, input);
    metrics.judgeTokens.inc({ kind: "output" }, output);
  });
  const reviewerOf = perProject(
    (project) =>
      new Reviewer({
        ...{ judge, budget, metrics },
        intake: parts.intakeOf(project),
        questions: parts.questionsOf(project),
        announce: (traceId) => parts.announce(project, traceId),
      }),
  );
  return {
    model,
    reviewerOf,
    duty: (signal) => reviewContinually({ judge, database, reviewerOf, log }, signal),
    standing: async () => ({ model, sample, dailyTokens, tokensToday: await budget.usedToday() }),
  };
}
