import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";

interface Round {
  what: string;
  everyMs: number;
  projects(): Promise<string[]>;
  act(project: string, signal: AbortSignal): Promise<void>;
}

/** A leader's duty that is done for each project, at once and then again and again. One that fails holds up no other. */
export function inRounds({ what, everyMs, projects, act }: Round, log: Logger): (signal: AbortSignal) => Promise<void> {
  return async (signal) => {
    const report = (project?: string) => (err: unknown) => {
      if (!signal.aborted) log.error({ err, project }, `${what} failed, and will be tried again.`);
    };
    while (!signal.aborted) {
      for (const project of (await projects().catch(report())) ?? [])
        if (!signal.aborted) await act(project, signal).catch(report(project));
      await sleep(everyMs, undefined, { signal });
    }
  };
}
