// The tokens that the judge and experiments have each used, so that a day's budget holds across restarts and processes.
import { type Engine, jsonRows, select } from "../engine/engine.ts";

/** A day is counted from 1970, in UTC. */
export interface JudgeSpend {
  on(day: number, purpose: string): Promise<number>;
  /** A negative number gives back what was set aside and not used. */
  add(day: number, purpose: string, tokens: number): Promise<void>;
}

export function judgeSpend(engine: Engine): JudgeSpend {
  return {
    async on(day, purpose) {
      const sql =
        "SELECT sum(tokens) AS tokens FROM judge_spend FINAL WHERE day = {day:UInt32} AND purpose = {purpose:String}";
      return Number((await select<{ tokens: string }>(engine, sql, { day, purpose }))[0].tokens);
    },
    // By its id, an insert that is tried twice counts once.
    add: (day, purpose, tokens) =>
      engine.insert("judge_spend", jsonRows([{ day, purpose, id: crypto.randomUUID(), tokens }])),
  };
}
