// The judge's answers about files are kept, so that to ask again costs nothing.
import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Complete, Completion, Judge } from "@headwater/server/judge";
import { tell } from "../terminal/output.ts";

export const defaultCache = (): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "headwater", "judge");

/** Answers are kept only once `use` has made something of them, so that nonsense is asked for again. */
export async function withCache<Result>(
  folder: string | undefined,
  { url, model }: Judge,
  complete: Complete,
  use: (complete: Complete) => Promise<Result>,
): Promise<Result> {
  if (folder === undefined) return use(complete);
  const fresh = new Map<string, Completion>();
  const result = await use(async (prompt) => {
    const file = join(
      folder,
      `${createHash("sha256")
        .update(JSON.stringify([url, model, prompt]))
        .digest("hex")}.json`,
    );
    const kept: Completion | undefined = await readFile(file, "utf8")
      .then(JSON.parse)
      .catch(() => undefined);
    if (kept) return kept;
    const completion = await complete(prompt);
    fresh.set(file, completion);
    return completion;
  });
  try {
    // They quote the trace.
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const [file, completion] of fresh) await writeFile(file, JSON.stringify(completion), { mode: 0o600 });
  } catch (error) {
    tell(`warning: The judge's answer could not be kept (${(error as Error).message}). Set --judge-cache.`);
  }
  return result;
}
