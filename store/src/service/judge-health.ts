// How the judge's endpoint last answered. It is stored, since the process that reviews may not be the one that is asked.
import type { JudgeFailure } from "@headwater/model";
import { type Scope, select } from "../engine/engine.ts";
import { wellFormedRows } from "../runs/derived-rows.ts";

export interface JudgeHealth {
  /** With no reason, it answered. */
  note(reason?: string): Promise<void>;
  lastFailure(): Promise<JudgeFailure | null>;
}

export function judgeHealth({ engine, project }: Scope): JudgeHealth {
  return {
    note: (reason = "") =>
      engine.insert("judge_health", wellFormedRows([{ project, at: `${Date.now()}000000`, reason }])),
    async lastFailure() {
      const sql = "SELECT at, reason FROM judge_health FINAL WHERE project = {project:String}";
      const [last] = await select<JudgeFailure>(engine, sql, { project });
      return last?.reason ? last : null;
    },
  };
}
