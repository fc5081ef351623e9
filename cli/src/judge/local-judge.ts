// The judge as a command asks it: about records that are in this process.
import { type AnalyzeOptions, analyze, answer, opinionRecord } from "@headwater/analyzer";
import type { BlameQuery, Claims, TraceRecord } from "@headwater/model";
import { type Complete, completer, type Judge, review, roomOf } from "@headwater/server/judge";
import type { Command } from "commander";
import type { FileRun } from "../files/read-runs.ts";
import { notEmpty, setting, withGroup } from "../options/common.ts";
import { JUDGE_HEADING, type JudgeFlags, judgeOf, withJudge } from "../options/judge.ts";
import { type RedactionFlags, redactionOption } from "../options/redaction.ts";
import { defaultCache, withCache } from "./cache.ts";
import { localRedaction } from "./local-redaction.ts";

export interface LocalJudgeFlags extends JudgeFlags, Pick<RedactionFlags, "redaction"> {
  judgeCache?: string;
}

export function withLocalJudge(command: Command): Command {
  return withGroup(withJudge(command), JUDGE_HEADING, [
    setting(
      "--judge-cache <folder|off>",
      "where answers about files are kept (default: ~/.cache/headwater/judge)",
      notEmpty,
      undefined,
    ),
    redactionOption(),
  ]);
}

export interface LocalJudge {
  judge: Judge;
  /** What a server would store of them, which is all that the judge is sent. */
  redacted(records: TraceRecord[]): TraceRecord[];
  asking<Result>(use: (complete: Complete) => Promise<Result>): Promise<Result>;
}

/** What a server has stored is not copied to the cache, where no erasure would reach it. */
export async function localJudge(flags: LocalJudgeFlags, { ofStoredRuns = false } = {}): Promise<LocalJudge> {
  const judge = judgeOf(flags);
  const complete = completer(judge);
  const folder = ofStoredRuns || flags.judgeCache === "off" ? undefined : (flags.judgeCache ?? defaultCache());
  return {
    judge,
    redacted: await localRedaction(flags),
    asking: (use) => withCache(folder, judge, complete, use),
  };
}

/** The run with the judge's opinion among its records. */
export async function reviewed(
  { judge, redacted, asking }: LocalJudge,
  run: FileRun,
  options: AnalyzeOptions,
  blame?: BlameQuery,
): Promise<{ run: FileRun; claims: Claims }> {
  const analysis = analyze(run.id, redacted(run.records), options);
  const asked = answer(analysis, { ask: "reviewRequests", query: { blame, room: roomOf(judge) } });
  const opinion = await asking((complete) => review(asked, complete, { model: judge.model, chosen: "asked", rate: 1 }));
  const record = opinionRecord(opinion, asked.traceId);
  return { run: { ...run, records: [...run.records, record] }, claims: opinion.claims };
}
