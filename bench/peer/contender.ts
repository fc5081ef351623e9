import type { Handle } from "../support/processes.ts";
import type { Traffic } from "../support/traffic.ts";

/** A server that is ready for traces. */
export interface Running extends Handle {
  /** Takes waves as it has room for them, and resolves once all their spans can be read. */
  store(waves: Iterable<Traffic>): Promise<void>;
  /** Gives `performance.now()` of when it had no more work to do on what it has stored. */
  settle(): Promise<number>;
  /** Finds its only run, and gives a function that makes the requests which that run's page opens on. */
  opener(): Promise<() => Promise<string>>;
}

export type Contender = (folder: string) => Promise<Running>;

export async function whileRunning<Result>(
  contender: Contender,
  folder: string,
  work: (server: Running) => Promise<Result>,
): Promise<Result> {
  const server = await contender(folder);
  try {
    return await work(server);
  } finally {
    await server.stop();
  }
}
