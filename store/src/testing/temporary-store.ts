import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, inject } from "vitest";
import { openDatabase, openEmbeddedEngine, openRemoteEngine } from "../index.ts";

declare module "vitest" {
  interface ProvidedContext {
    clickhouse?: { url: string; cluster?: string };
  }
}

/** A new database on the server that this run of the tests shares. */
export const newDatabase = () => ({
  ...inject("clickhouse"),
  database: `hw_${randomUUID().slice(0, 8)}`,
  username: "default",
  password: "",
  timeoutSeconds: 60,
});

/**
 * One real engine for a test file: a server if the run has one, or else embedded.
 * Each store opened on it is a project of its own, unless one is named.
 */
export function temporaryEngine() {
  const dataDir = mkdtempSync(join(tmpdir(), "headwater-store-"));
  const context = {
    engine: undefined,
    /** `put` prepares and writes records as they arrived. */
    async open({ engine = {}, project = randomUUID(), ...options } = {}) {
      const database = await openDatabase({ ...context.engine, ...engine }, { secret: "for tests", ...options });
      const store = database.project(project);
      return { ...store, put: (records) => store.write(records.map((record) => store.prepare(record))) };
    },
  };
  beforeAll(async () => {
    context.engine = await (inject("clickhouse") ? openRemoteEngine(newDatabase()) : openEmbeddedEngine(dataDir));
  });
  afterAll(async () => {
    await context.engine.close();
    rmSync(dataDir, { recursive: true });
  });
  return context;
}
